# yaml-language-server: $schema=../../../business.schema.json
branch_of: luna
address: { region: TX, country: US }
hours: Tu-Sa 09:00-19:00
booking:
  services: [Haircut, Beard trim]
  capacity: 2
