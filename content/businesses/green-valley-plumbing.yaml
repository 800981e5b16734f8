# yaml-language-server: $schema=../business.schema.json
name: Green Valley Plumbing
id: green-valley-plumbing
former_slugs:
  - green-valley
type: Plumber
summary: Licensed plumbers for homes in south Austin, with fixed prices and same-week visits.
description: |
  We are a family firm of six plumbers, and have looked after Austin's pipes since 2009.

  You get the **price before the work starts**, and we leave the place as clean as we found it.
website: https://greenvalley.example
domain: mcp.greenvalley.example
logo: green-valley.svg
accent: "#1d6b45"
privacy_url: https://greenvalley.example/privacy
phone: +1 512 555 0142
email: office@greenvalley.example
links:
  - label: Emergency line
    url: tel:+15125550143
address:
  street: 12 Elm St
  city: Austin
  region: TX
  postal_code: 78704
  country: US
geo:
  lat: 30.2429
  lon: -97.7658
timezone: America/Chicago
hours: Mon-Fri 8am-6pm; Sat 9am-1pm
hours_note: Emergency calls are answered at any hour.
special_hours:
  - date: 2027-07-05
    hours: closed
    note: Independence Day observed
  - from: 2027-12-27
    to: 2027-12-31
    hours: 09:00-14:00
    note: Holiday week
service_area:
  places:
    - Austin
    - Buda
    - Sunset Valley
  postal_codes:
    - 78704
    - 78745
    - 78748
  radius_km: 30
currency: USD
price_range: $$
services:
  - name: Drain cleaning
    description: Clears a blocked sink, tub, toilet or main line, with a camera check afterwards.
    price: from 120
    duration: 60 min
    keywords:
      - clog
      - sewer
  - name: Leak detection
    description: Finds hidden leaks in walls and under slabs without digging.
    price: 180
    duration: 90 min
    capacity: 1
  - name: Water heater replacement
    description: Tank or tankless, gas or electric. The permit and hauling away the old unit are included.
    price: 1400-3200
    duration: 4 hours
  - name: General repairs
    description: Faucets, toilets, disposals and valves. Parts are extra.
    price: 95/hour
faqs:
  - question: Do you charge for estimates?
    answer: No. Estimates are free within our service area.
  - question: What should I do if a pipe bursts?
    answer: Close the main valve, which is usually by the meter, then call our [emergency line](tel:+15125550143).
  - question: Which payment methods do you take?
    answer: Cards, checks and bank transfers. You pay when the work is done.
  - question: Do you work on commercial buildings?
    answer: No, we work only on homes.
policies:
  - title: Warranty
    text: Our labor is covered for two years. Parts carry their maker's warranty.
  - title: Cancellation
    text: Free until two hours before the visit, and $40 after that.
credentials:
  - Texas master plumber license
  - Insured to $2 million
response_time: within one business day
lead_prefix: gvp
actions:
  - submit_inquiry
  - request_callback
  - request_quote
extra_fields:
  request_quote:
    - name: job_address
      type: text
      label: Address of the job
booking:
  services:
    - Drain cleaning
    - Leak detection
  capacity: 2
  hours: Mon-Fri 9am-4pm
  buffer: 15 min
  notice: 4 hours
notify:
  - email: dispatch@greenvalley.example
  - webhook: ${GVP_WEBHOOK_URL}
    secret: ${GVP_WEBHOOK_SECRET}
