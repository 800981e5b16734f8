# yaml-language-server: $schema=../business.schema.json
name: Café de l'Étoile
type: Restaurant
language: fr
summary: Bistrot de quartier à la Croix-Rousse, cuisine du marché et bar à vins le week-end.
description: |
  Une carte courte qui change chaque semaine, des vins de petits producteurs et une terrasse à l'ombre des platanes.
website: https://cafe-etoile.example
accent: "#7a2236"
phone: +33 4 65 71 01 42
email: bonjour@cafe-etoile.example
links:
  - label: La carte de la semaine
    url: https://cafe-etoile.example/carte
address:
  street: 8 place des Tisserands
  city: Lyon
  postal_code: 69004
  country: FR
geo:
  lat: 45.7769
  lon: 4.8314
timezone: Europe/Paris
hours: Tu-Th 12:00-14:30,19:00-22:30; Fr,Sa 12:00-14:30,19:00-01:30; Su 11:00-15:00; PH off
hours_note: La cuisine ferme à 22 h ; le bar reste ouvert ensuite.
special_hours:
  - from: 2027-08-02
    to: 2027-08-23
    hours: closed
    note: Congés d'été
currency: EUR
price_range: €€
services:
  - name: Formule du midi
    description: Entrée et plat, ou plat et dessert, du mardi au vendredi.
    price: 19.50
  - name: Menu du soir
    description: Trois ou cinq services, selon le marché.
    price: 38-54
  - name: Brunch du dimanche
    price: 27
faqs:
  - question: Avez-vous des plats végétariens ?
    answer: Oui, au moins une entrée et un plat à chaque service.
  - question: Les chiens sont-ils acceptés ?
    answer: Oui, en terrasse uniquement.
  - question: La salle est-elle accessible en fauteuil roulant ?
    answer: Oui, la salle et les toilettes sont de plain-pied.
policies:
  - title: Groupes
    text: À partir de huit personnes, le menu est unique et nous demandons un acompte.
response_time: dans la journée
actions:
  - submit_inquiry
require_contact: true
booking:
  url: https://cafe-etoile.example/reserver
