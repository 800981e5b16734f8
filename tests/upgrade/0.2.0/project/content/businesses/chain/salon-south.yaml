name: Salon Süd
domain: agents.salon-sued.example
domain_pending: true
hide_location: true
address:
  street: Südstraße 2
booking:
  url: https://booking.example/salon-sued
