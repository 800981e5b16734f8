# yaml-language-server: $schema=../business.schema.json
name: Tern Cycles
type: BikeStore
summary: Bicycles, parts and clothing in Leith, Edinburgh.
accent: "#b4401f"
phone: +44 131 496 0142
email: shop@tern.example
address:
  street: 27 Shore Place
  city: Edinburgh
  postal_code: EH6 6SW
  country: GB
timezone: Europe/London
hours: Tu-Sa 09:30-17:30
currency: GBP
product_files: [tern-cycles.csv]
product_attributes: [Colour, Gears, Weight]
faqs:
  - question: How long do you hold a reserved item?
    answer: For three days. You pay when you collect it.
custom_actions:
  - name: reserve_item
    title: Reserve
    description: Asks the shop to put an item aside for the person to collect.
    fields:
      - { name: item, type: product, required: true }
      - { name: name, required: true }
      - { name: contact, type: email_or_phone, label: Email or phone, required: true }
notify:
  - email: shop@tern.example
