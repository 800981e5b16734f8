name: Freewheel Cycles
type: BikeStore
summary: Neighborhood bicycle shop in Madison with new and used bikes, rentals and a full repair workshop.
description: |
  Dave and Priya have been keeping Madison rolling since 2006. We are dealers for Trek, Kona and Surly, and our
  mechanics ride to work all year.

  Stop by for helmets, locks, lights and racks, or just to use the free air pump by the door.
phone: +1 608 555 0164
email: shop@freewheelcycles.example
website: https://freewheelcycles.example
address:
  street: 915 Millrace Ave
  city: Madison
  region: WI
  postal_code: 53703
  country: US
timezone: America/Chicago
hours: Mon-Fri 10am-7pm; Sat 9am-5pm; Sun 11am-4pm
currency: USD
services:
  - name: Basic tune-up
    description: We adjust the brakes and gears, oil the chain, inflate the tires and check every bolt. Good once a year.
    price: 75
  - name: Complete overhaul
    description: Stripped to the frame, cleaned, regreased and rebuilt with new cables and bearings.
    price: 240
  - name: Flat tire repair
    description: A new inner tube, fitted while you wait.
    price: 18
  - name: Brake service
    description: New pads and adjustment for rim or disc brakes, or a hydraulic bleed. Priced per wheel.
    price: 25-45
  - name: Wheel truing
    description: Takes the wobble out of a bent rim. Broken spokes are replaced for $3 each.
    price: from 22
  - name: Drivetrain repair
    description: Cures skipping and noisy shifting. We adjust derailleurs and replace worn chains and cassettes. Parts are extra.
    price: from 30
  - name: E-bike diagnostics
    description: Motor and battery testing and firmware updates, for Bosch and Shimano systems only.
    price: 90/hour
  - name: Bike fitting
    description: Saddle height, reach and cleat position set to your body, to end sore knees, backs and hands.
    price: 150
  - name: Bike rental
    description: A hybrid for the day, with a helmet, a lock and a map of the lake loop. Bring a photo ID.
    price: 40
  - name: New bikes
    description: Road, gravel, mountain, commuter and electric models, assembled and sized for you.
    price: from 550
  - name: Used bikes
    description: Trade-ins that our mechanics have reconditioned. Stock changes weekly.
    price: 150-600
  - name: Kids' bikes
    description: From balance bikes to 24-inch wheels. Training wheels are put on at no charge.
    price: 130-420
faqs:
  - question: Do I need an appointment for a repair?
    answer: No, just bring your bike in whenever we are open and we will give you a free estimate.
  - question: How long do repairs take?
    answer: Most are ready in two or three days. In April and May allow a week.
  - question: Can I test ride before buying?
    answer: Of course. Leave an ID at the counter and take any bike around the block.
  - question: Do you take trade-ins?
    answer: Yes, we give store credit for name-brand bikes in decent shape. We don't buy for cash.
  - question: Do you offer financing?
    answer: Purchases over $500 can be spread over 12 months with no interest, subject to approval.
  - question: Will you work on a bike I bought elsewhere?
    answer: Yes, any make, including ones ordered online. We don't work on scooters or anything with a gas engine.
  - question: Do you run group rides?
    answer: Every Wednesday at 6pm from May to September, about 15 miles at a social pace. Beginners are welcome.
policies:
  - title: Returns
    text: Unused items can be returned within 30 days with the receipt for a full refund. Helmets and special orders are final sale.
  - title: Warranty
    text: Our repairs and used bikes are guaranteed for 90 days. New bikes carry the manufacturer's warranty and a year of free adjustments.
  - title: Uncollected bikes
    text: Please pick up your bike within ten days of our call. After that we charge $3 a day for storage, and after 90 days we donate it.
actions: [submit_inquiry]
notify:
  - email: dave@freewheelcycles.example
