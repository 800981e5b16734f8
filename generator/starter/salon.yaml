# A schema.org type, such as HairSalon, NailSalon or DaySpa.
type: HairSalon
hours:
  tue-sat: 9am-6pm
services:
  - name: Haircut
    description: Wash, cut and finish.
    # Or 45, 40-60 or free.
    price: from 40
    duration: 45 min
  - name: Colour
    price: 90
    duration: 2 hours
faqs:
  - question: Do I need an appointment?
    answer: No, but it saves waiting.
actions: [submit_inquiry]
booking:
  services: [Haircut, Colour]
  # Each does one booking at a time. An id keeps their bookings if their name changes.
  staff:
    - { name: Maria, id: maria }
    - { name: Jo, id: jo, services: [Haircut], hours: Th-Sa 11:00-18:00 }
  cancel_until: 24 hours
  reminder: 24 hours
