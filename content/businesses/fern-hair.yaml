# yaml-language-server: $schema=../business.schema.json
name: Fern Hair
type: HairSalon
summary: A small hair salon in north London, for cuts and colour.
accent: "#6b3a5b"
phone: +44 20 7946 0142
email: hello@fernhair.example
address:
  street: 8 Camden Passage
  city: London
  region: England
  postal_code: N1 8ED
  country: GB
timezone: Europe/London
hours: Tu-Sa 09:00-18:00; PH off
currency: GBP
services:
  - name: Haircut
    description: Wash, cut and finish.
    price: 42
    duration: 45 min
  - name: Colour
    description: Needs a skin test two days before a first visit.
    price: from 75
    duration: 2 hours
  - name: Blow-dry
    price: 26
    duration: 30 min
actions:
  - submit_inquiry
booking:
  services: [Haircut, Colour, Blow-dry]
  staff:
    - name: Maria
      id: maria
      hours: Tu-Sa 09:00-17:00
      notify:
        - email: maria@fernhair.example
    - name: Jo
      id: jo
      services: [Haircut, Blow-dry]
      hours: We-Sa 11:00-18:00
  cancel_until: 24 hours
  reminder: 24 hours
notify:
  - email: desk@fernhair.example
