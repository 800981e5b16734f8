# A schema.org type, such as Plumber, Electrician or Locksmith.
type: Plumber
hours:
  mon-fri: 8am-6pm
  sat: 10am-2pm
  sun: closed
service_area:
  places: [Austin, Buda]
services:
  - name: Drain cleaning
    description: Sinks, showers and main lines.
    # Or 120, 100-160, 80/hour or free.
    price: from 120
    duration: 1 hour
faqs:
  - question: Are estimates free?
    answer: Yes, within our area.
# What customers can ask for.
actions: [submit_inquiry, request_callback, request_quote]
