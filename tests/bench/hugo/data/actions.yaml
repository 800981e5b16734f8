submit_inquiry:
  title: Send a message
  description: Sends a question or a message. Ask for an email or a phone number too, so that they can reply.
  required: [name, message]
  fields:
    name: &name { type: string, maxLength: 1000, description: The person's name. }
    message: { type: string, maxLength: 10000, description: What the person wants to ask or say. }
    email: &email { type: string, format: email, description: The person's email address. }
    phone: &phone { type: string, maxLength: 1000, description: Where the person can be called. }
request_callback:
  title: Request a callback
  description: Asks the business to phone the person.
  required: [name, phone]
  fields:
    name: *name
    phone: *phone
    email: *email
    preferredTime: { type: string, maxLength: 1000, description: When to call. }
    topic: { type: string, maxLength: 1000, description: What the call is about. }
request_quote:
  title: Request a quote
  description: Asks what a job would cost. Ask for an email or a phone number too, so that they can reply.
  required: [name, projectDetails]
  fields:
    name: *name
    projectDetails: { type: string, maxLength: 10000, description: The work that is needed. }
    email: *email
    phone: *phone
    budget: { type: string, maxLength: 1000, description: What the person expects to spend. }
    timeline: { type: string, maxLength: 1000, description: When the work is needed. }
