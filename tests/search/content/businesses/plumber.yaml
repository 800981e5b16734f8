name: Hartley & Sons Plumbing and Heating
type: Plumber
summary: Local plumbers and heating engineers for homes and landlords in north Leeds.
description: |
  Ken Hartley started the firm in 1988 and his sons Tom and Rob run it today, with four vans on the road.

  We turn up when we say we will, put dust sheets down and never use subcontractors. No job is too small.
phone: +44 113 496 0458
email: office@hartleyandsons.example
website: https://hartleyandsons.example
address:
  street: Unit 4, Beckside Yard
  city: Leeds
  postal_code: LS7 2QP
  country: GB
timezone: Europe/London
hours: Mon-Fri 7:30am-5:30pm; Sat 8am-12pm
service_area:
  places:
    - Leeds
    - Headingley
    - Horsforth
    - Otley
    - Wetherby
    - Harrogate
currency: GBP
services:
  - name: Emergency call-out
    description: Burst pipes, floods and loss of heating, day or night, including weekends and bank holidays. We aim to be with you in 90 minutes.
    price: 120/hour
  - name: Blocked drains
    description: Sinks, baths, toilets and outside gullies cleared with rods or high-pressure jetting.
    price: 80-150
  - name: Leak tracing and repair
    description: We find the source of damp patches and ceiling stains with a thermal camera, then mend the pipe.
    price: from 95
  - name: Tap repair or replacement
    description: New washers and cartridges for dripping taps, or a new kitchen or basin mixer fitted.
    price: from 65
  - name: Toilet repairs
    description: For cisterns that keep running, fill slowly or won't flush.
    price: 70-120
  - name: Annual boiler service
    description: A full clean and flue test to keep your gas boiler safe and its warranty valid.
    price: 85
  - name: Boiler repair
    description: No heating, no hot water, low pressure or a fault code. We carry common parts for Worcester, Vaillant and Ideal.
    price: 75/hour
  - name: New boiler installation
    description: Combi and system boilers supplied and fitted, usually in a day. We take the old one away.
    price: 1900-3400
  - name: Power flushing
    description: Clears the sludge that makes radiators noisy or cold at the bottom.
    price: from 380
  - name: Landlord gas safety certificate
    description: The yearly CP12 inspection for rented homes. We arrange access with your tenant and email the paperwork the same day.
    price: 70
  - name: Bathroom installation
    description: Complete refits, walk-in showers and wet rooms, with tiling. Allow about two weeks.
    price: from 4200
  - name: Appliance plumbing
    description: Washing machines, dishwashers and American fridges connected and tested.
    price: 60
faqs:
  - question: Are quotes free?
    answer: Yes. We will come and look at any bigger job and give you a fixed price in writing, with no obligation.
  - question: Is there a call-out fee?
    answer: Not in normal working hours. You pay only for the work, and all our prices include VAT.
  - question: How soon can you come?
    answer: Routine jobs are usually done within three working days. Ring the office to book a morning or afternoon slot.
  - question: What should I do if I smell gas?
    answer: Open the windows, don't touch any switches, go outside and ring the National Gas Emergency line.
  - question: How do I turn my water off?
    answer: Turn the stopcock clockwise. In most houses it is under the kitchen sink or in the cellar.
  - question: Can I supply my own parts?
    answer: Yes, we will fit taps and suites that you have bought, but we can only guarantee our labour.
  - question: Do you work on oil or LPG boilers?
    answer: No, sorry, only mains gas.
  - question: Do you give a discount to pensioners?
    answer: Over 65s get 10% off labour. Just mention it when you ring.
policies:
  - title: Guarantee
    text: Our workmanship is guaranteed for 12 months. New boilers come with a ten-year manufacturer's warranty.
  - title: Payment terms
    text: Pay on completion by card, cash or bank transfer. For boiler and bathroom installations we ask for a 25% deposit.
  - title: Missed appointments
    text: You can cancel or rearrange for nothing up to the evening before. If nobody is home when we arrive we charge £35.
credentials:
  - Gas Safe registered
  - Members of the Chartered Institute of Plumbing and Heating Engineering
  - £5 million public liability insurance
  - All engineers are DBS checked
actions: [submit_inquiry]
notify:
  - email: jobs@hartleyandsons.example
