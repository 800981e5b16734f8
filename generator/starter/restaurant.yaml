# A schema.org type, such as Restaurant, CafeOrCoffeeShop or BarOrPub.
type: Restaurant
hours:
  tue-sun: 5pm-11pm
services:
  # The duration is how long a party has its table.
  - { name: Dinner, duration: 2 hours }
products:
  - name: Tomato soup
    category: Starters
    price: 8
    # Every allergen in it, or `none`. Leave the key out if you are not sure.
    contains: [celery]
    diets: [vegan]
  - name: Fish pie
    category: Mains
    price: 21
    contains: [fish, milk, wheat]
    may_contain: [crustaceans]
faqs:
  - question: Can we bring a dog?
    answer: Yes, on the terrace.
actions: [submit_inquiry]
booking:
  services: [Dinner]
  tables:
    - { name: For two, seats: 2, count: 6 }
    - { name: For four, seats: 4, count: 4 }
    - { name: Long table, seats: 5-10 }
  # Without this, you confirm each one.
  confirm: instant
