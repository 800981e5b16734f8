# yaml-language-server: $schema=../business.schema.json
# A draft is checked like any other business, but nothing about it is published.
name: Harbour Light Bakery
draft: true
type: Bakery
summary: Sourdough and cardamom buns, baked each morning by the quay.
phone: +44 117 496 0142
address:
  city: Bristol
  country: GB
timezone: Europe/London
hours: We-Su 07:30-14:00
