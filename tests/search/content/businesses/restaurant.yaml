name: Trattoria Lucia
type: Restaurant
summary: Family-run Italian restaurant in Portland serving handmade pasta and wood-fired pizza.
description: |
  Marco and Elena Ferri cook the food they grew up with in Emilia-Romagna, from Nonna Lucia's recipes.

  We roll our pasta every morning and buy our produce from Willamette Valley farms. The room is small, warm and
  casual, so come as you are.
phone: +1 503 555 0117
email: ciao@trattorialucia.example
website: https://trattorialucia.example
address:
  street: 2210 SE Alderbrook St
  city: Portland
  region: OR
  postal_code: 97214
  country: US
timezone: America/Los_Angeles
hours: Tue-Thu 5pm-9:30pm; Fri-Sat 12pm-10:30pm; Sun 12pm-8pm
currency: USD
services:
  - name: Bruschetta
    description: Grilled sourdough with tomato, garlic and basil, to start. Vegan. Contains gluten.
    price: 10
  - name: Burrata with roasted beets
    description: A starter of creamy burrata, golden beets and toasted hazelnuts. Vegetarian. Contains dairy and nuts.
    price: 16
  - name: Tuscan white bean soup
    description: Cannellini beans, kale and rosemary. Vegan, and free of gluten, dairy and nuts.
    price: 11
  - name: Margherita pizza
    description: San Marzano tomato, mozzarella and basil from the wood oven. Vegetarian. Contains gluten and dairy.
    price: 18
  - name: Tagliatelle al ragù
    description: Ribbons of fresh pasta in our six-hour beef and pork sauce, with Parmesan. Contains gluten, egg and dairy.
    price: 24
  - name: Trofie al pesto
    description: Hand-rolled pasta with basil, pine nuts, walnuts and pecorino. Vegetarian. Contains gluten, nuts and dairy.
    price: 21
  - name: Linguine with clams
    description: Pasta with Manila clams, white wine, chili and parsley. Contains shellfish and gluten.
    price: 27
  - name: Wild mushroom risotto
    description: Carnaroli rice with chanterelles, butter and Parmesan. Vegetarian and gluten-free. Contains dairy.
    price: 25
  - name: Grilled branzino
    description: Whole sea bass with lemon, olive oil and roasted potatoes. Gluten-free, dairy-free and nut-free.
    price: 34
  - name: Bistecca
    description: A 12 oz ribeye, charred over oak and served with arugula and rosemary butter. Contains dairy.
    price: 44
  - name: Tiramisu
    description: Nonna's dessert of ladyfingers, espresso, mascarpone and amaretto. Contains gluten, dairy, egg and nuts.
    price: 12
  - name: Lemon sorbet
    description: Two scoops, churned here. A light vegan dessert made without dairy, gluten or nuts.
    price: 8
faqs:
  - question: Do I need a reservation?
    answer: We recommend one on Fridays and Saturdays. The eight seats at the bar are always kept for walk-ins.
  - question: Can you handle food allergies?
    answer: Tell your server and the chef will go through the menu with you. We use flour, nuts and dairy in one small kitchen, so we can't rule out traces.
  - question: Do you offer takeout or delivery?
    answer: Phone in your order and pick it up in about 25 minutes. We don't deliver.
  - question: Are children welcome?
    answer: Always. We have high chairs, and any pasta comes in a half portion at half price.
  - question: Can I bring my own wine?
    answer: Yes, corkage is $20 a bottle. We also pour Italian wines, local beers and spritzes.
  - question: Do you have outdoor seating?
    answer: Our covered patio has six tables and is open from May to October. Dogs on a leash are welcome there.
  - question: Do you host private parties?
    answer: The back room seats up to 24 for birthdays, rehearsal dinners and company events, with a family-style menu at $60 a head.
  - question: Where can I park?
    answer: There is a small lot behind the building, and the street is free after 6pm.
policies:
  - title: Cancellations and no-shows
    text: We hold your table for 15 minutes. Parties of six or more who cancel with less than a day's notice are charged $15 a person.
  - title: Payment and gratuity
    text: We take cash and all major cards, and can split a check up to four ways. A 20% gratuity is added for parties of six or more.
actions: [submit_inquiry]
booking:
  url: https://tables.example/trattoria-lucia
notify:
  - email: elena@trattorialucia.example
