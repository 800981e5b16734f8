# yaml-language-server: $schema=../../business.schema.json
type: HairSalon
accent: "#24407a"
currency: USD
services:
  - name: Haircut
    description: Scissors or clippers, with a hot towel.
    price: 32
    duration: 30 min
  - name: Beard trim
    price: 18
    duration: 15 min
faqs:
  - question: Do you take walk-ins?
    answer: Yes, when a chair is free. On Saturdays it is better to book.
actions: [submit_inquiry]
notify:
  - email: office@lunabarbers.example
translations:
  es:
    services:
      Haircut: { name: Corte de pelo, description: "A tijera o a máquina, con toalla caliente." }
      Beard trim: Arreglo de barba
    faqs:
      Do you take walk-ins?:
        question: ¿Atienden sin cita?
        answer: Sí, cuando hay un sillón libre. Los sábados es mejor reservar.
