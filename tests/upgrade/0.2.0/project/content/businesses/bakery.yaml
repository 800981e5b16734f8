# It has no destination of its own.
name: Harbour Bakery
phone: +1 512 555 0111
actions:
  - submit_inquiry
