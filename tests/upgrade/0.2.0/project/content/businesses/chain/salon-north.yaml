name: Salon Nord
language: de
phone: +49 30 23125001
address:
  street: Nordstraße 1
booking:
  services:
    - Cut
  confirm: instant
  busy_calendar: ${CALENDAR_URL}
