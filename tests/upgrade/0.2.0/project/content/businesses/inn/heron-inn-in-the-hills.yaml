# Imported from locations.csv, row 2
name: Heron Inn in the Hills
draft: true
phone: +1 512 555 0167
address:
  street: 2 Hill Rd
  city: Austin
  country: US
x-store-code: H2
x-import: 57f1298e8efb1a8b
