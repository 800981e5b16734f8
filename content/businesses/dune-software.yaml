# yaml-language-server: $schema=../business.schema.json
name: Dune Software
type: ProfessionalService
summary: A Dubai studio that builds Flutter apps, web applications and location-aware AI.
description: |
  Fourteen engineers and designers who take a product from first sketch to the app stores, in Arabic and English.

  - You own the code from the first commit.
  - You see a working build every two weeks.
website: https://dunesoftware.example
accent: "#e0a23c"
privacy_url: https://dunesoftware.example/privacy
phone: +971 4 555 0100
email: hello@dunesoftware.example
links:
  - label: Case studies
    url: https://dunesoftware.example/work
address:
  street: Office 1204, Falcon Tower, Business Bay
  city: Dubai
  country: AE
timezone: Asia/Dubai
hours: Mo-Th 09:00-18:00; Fr 09:00-12:30
service_area:
  places:
    - Dubai
    - Abu Dhabi
    - Sharjah
currency: USD
services:
  - name: Discovery call
    description: We hear your idea, and tell you frankly what it would take.
    price: free
    duration: 45 min
  - name: Flutter mobile app
    description: One code base for iOS and Android, with right-to-left layouts and store submission.
    price: from 15000
  - name: Web application
    description: Portals, dashboards and booking systems, hosted in the UAE if you need that.
    price: 10000-60000
  - name: Geo-AI integration
    description: Routing, demand forecasts and map search on your own data.
    price: 900/day
faqs:
  - question: How long does a first version take?
    answer: Usually ten to fourteen weeks from a signed scope.
  - question: Will you sign an NDA?
    answer: Yes, before the first call if you like.
  - question: Can you take over an existing code base?
    answer: Yes. We start with a one-week audit at a fixed price.
policies:
  - title: Payment
    text: 30% at the start, and the rest by milestone.
response_time: within two working days
lead_prefix: dune
custom_actions:
  - name: request_dev_consultation
    title: Request a consultation
    description: >
      Asks Dune Software for a free consultation about a software project.
      First find out what kind of project it is, and roughly what the person can spend.
    operation_id: submitDevConsultationLead
    fields:
      - name: client_name
        type: text
        label: Your name
        required: true
        min_length: 2
      - name: client_email_or_phone
        type: email_or_phone
        label: Email or phone
        required: true
      - name: project_type
        type: choice
        required: true
        echo: true
        choices:
          - flutter_mobile_app
          - web_application
          - value: geo_ai_integration
            label: Geo-AI integration
      - name: budget_range_usd
        type: number_or_text
        label: Budget in US dollars
        description: In US dollars, such as 15000, 10000-25000 or "Not sure yet"
        required: true
      - name: requirements_notes
        type: long_text
        label: About the project
        description: Goals, platforms, timeline
notify:
  - slack: ${DUNE_SLACK_URL}
