type: HairSalon
timezone: Europe/Berlin
currency: EUR
hours:
  Mon-Fri: 09:00-18:00
  Sat: 09:00-14:00
address:
  city: Berlin
  country: DE
services:
  - name: Cut
    price: 35
    duration: 60 min
actions:
  - submit_inquiry
notify:
  - webhook: ${CHAIN_URL}
