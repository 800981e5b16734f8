# yaml-language-server: $schema=../../business.schema.json
name: Luna Barbers
summary: Barbershops across Texas, with the same prices in each.
website: https://lunabarbers.example
email: hello@lunabarbers.example
hours_note: Each shop has its own hours.
translations:
  es:
    summary: Barberías en todo Texas, con los mismos precios en cada una.
    hours_note: Cada local tiene su propio horario.
