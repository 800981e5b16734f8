name: Juniper Hair & Beauty
type: BeautySalon
summary: A friendly independent hair and beauty salon in Bishopston, Bristol.
description: |
  Hannah opened Juniper in 2014 with two chairs and a kettle. Today we are five stylists and two beauty therapists,
  and we still never rush anyone.

  Several of the team are trained in curly and Afro hair, and everything we use is vegan and cruelty-free.
phone: +44 117 496 0123
email: hello@juniperhair.example
website: https://juniperhair.example
address:
  street: 48 Larkfield Road
  city: Bristol
  postal_code: BS7 8AB
  country: GB
timezone: Europe/London
hours: Tue-Wed 9am-6pm; Thu 9am-8pm; Fri 9am-6pm; Sat 8:30am-4pm
currency: GBP
services:
  - name: Ladies' cut and finish
    description: A chat about what you want, then a shampoo, cut and blow-dry. Fringe trims between visits are on us.
    price: 52
    duration: 60 min
  - name: Gents' cut
    description: Scissors or clippers, washed and styled. Add a beard tidy for £6.
    price: 26
    duration: 30 min
  - name: Children's cut
    description: For under 12s. A parent needs to stay in the salon.
    price: 16
    duration: 30 min
  - name: Wash and blow-dry
    description: Sleek, bouncy or waved. The price depends on the length of your hair.
    price: 28-38
    duration: 45 min
  - name: Full head colour
    description: One permanent or semi-permanent shade from root to tip, with complete grey coverage. Regrowth only is £48.
    price: from 68
    duration: 2 hours
  - name: Highlights and balayage
    description: Half or full head of foils, or hand-painted lightening for a soft, sun-kissed look. Toner is included.
    price: 90-160
    duration: 3 hours
  - name: Keratin smoothing treatment
    description: Tames frizz and leaves hair straighter and easier to manage for up to three months.
    price: from 140
    duration: 150 min
  - name: Bridal hair and make-up
    description: A trial at the salon, then we come to you on the big day. Bridesmaids are £60 each.
    price: from 240
  - name: Gel manicure
    description: Nails shaped, cuticles tidied and a chip-free polish that lasts two to three weeks.
    price: 34
    duration: 45 min
  - name: Brow shape and tint
    description: Waxed or threaded, then tinted to suit you.
    price: 22
    duration: 30 min
  - name: Waxing
    description: Warm wax for the upper lip, underarms, bikini line or legs.
    price: 9-36
    duration: 30 min
  - name: Signature facial
    description: A deep cleanse, exfoliation and mask, chosen for your skin type.
    price: 55
    duration: 60 min
faqs:
  - question: Do you take walk-ins?
    answer: When a chair is free, yes, but Saturdays fill up weeks ahead, so it is safer to book.
  - question: Do I need a patch test?
    answer: Yes, at least 48 hours before your first colour or tint with us, to make sure you won't react. It takes five minutes and is free.
  - question: Is there parking nearby?
    answer: We have no spaces of our own, but the side streets are free for two hours.
  - question: How can I pay?
    answer: Cash, debit and credit cards, Apple Pay and Google Pay. We can't take American Express.
  - question: Do you sell gift vouchers?
    answer: Yes, for any amount from £20, at the desk or by post. They are valid for a year.
  - question: Can I have my hair coloured while pregnant?
    answer: Most of our clients do after the first twelve weeks. Tell your stylist, who can suggest an ammonia-free option.
  - question: Do you do hair extensions?
    answer: No, we don't fit or remove them, but we are happy to recommend someone who does.
  - question: Is the salon wheelchair accessible?
    answer: The hair floor and the toilet are step-free. The beauty room is upstairs, but we can do nails and brows downstairs.
policies:
  - title: Cancellations and lateness
    text: Please give us 24 hours' notice to cancel or move an appointment, or we charge half the price. If you are more than 15 minutes late we may have to rebook you.
  - title: Deposits
    text: We ask for £25 to secure any appointment of two hours or more. It comes off your bill on the day.
  - title: Our promise
    text: If you are not happy with your cut or colour, tell us within seven days and we will put it right at no charge. We don't give refunds on services.
actions: [submit_inquiry]
booking:
  services:
    - Ladies' cut and finish
    - Gents' cut
    - Children's cut
    - Wash and blow-dry
    - Gel manicure
    - Signature facial
notify:
  - email: desk@juniperhair.example
