# yaml-language-server: $schema=../../../business.schema.json
name: Luna Barbers El Paso
phone: +1 915 555 0171
address: { street: 220 N Stanton St, city: El Paso, postal_code: 79901 }
geo: { lat: 31.7598, lon: -106.4861 }
timezone: America/Denver
