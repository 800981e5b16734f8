# yaml-language-server: $schema=../business.schema.json
name: Still Point Yoga
type: ExerciseGym
summary: Small yoga classes and private lessons in north Portland.
accent: "#1f6b70"
phone: +1 503 555 0142
email: hello@stillpoint.example
address:
  street: 410 N Shaver St
  city: Portland
  region: OR
  postal_code: 97227
  country: US
timezone: America/Los_Angeles
hours: Mo-Sa 07:00-20:00
currency: USD
services:
  - name: Morning flow
    description: For all levels. Mats are provided.
    price: 18
    duration: 60 min
  - name: Restorative
    price: 20
    duration: 75 min
  - name: Private lesson
    price: 85
    duration: 60 min
booking:
  services: [Private lesson]
  staff:
    - name: Asha
    - name: Tom
      hours: Mo-Fr 12:00-20:00
  classes:
    - service: Morning flow
      starts: Mo,We 07:00; Sa 09:30
      seats: 12
      staff: Asha
    - service: Restorative
      starts: Tu,Th 18:30
      seats: 8
      staff: Tom
  confirm: instant
  buffer: 15 min
  cancel_until: 12 hours
  reminder: 12 hours
notify:
  - email: studio@stillpoint.example
