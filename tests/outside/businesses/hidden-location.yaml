name: Quiet Lane Tutoring
summary: Lessons at your home, from a tutor who doesn't publish hers.
address:
  street: 3 Quiet Lane
  city: Bristol
  country: GB
geo:
  lat: 51.4545
  lon: -2.5879
hide_location: true
service_area:
  radius_km: 10
timezone: Europe/London
hours: 24/7
booking:
  url: https://tutor.example/book
