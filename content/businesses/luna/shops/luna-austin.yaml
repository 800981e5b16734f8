# yaml-language-server: $schema=../../../business.schema.json
name: Luna Barbers Austin
phone: +1 512 555 0170
address: { street: 410 E 6th St, city: Austin, postal_code: 78701 }
geo: { lat: 30.2671, lon: -97.7386 }
timezone: America/Chicago
