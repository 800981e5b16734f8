name: Maple Ridge Family Dental
type: Dentist
summary: Gentle general and cosmetic dentistry for adults and children in Columbus.
description: |
  Dr. Anita Rao and Dr. Michael Brandt both trained at Ohio State and have practiced together since 2011.

  We explain every option and its cost before we begin, and we never lecture. Our team speaks English, Spanish and Hindi.
phone: +1 614 555 0189
email: frontdesk@mapleridgedental.example
website: https://mapleridgedental.example
address:
  street: 730 Maple Ridge Dr, Suite 110
  city: Columbus
  region: OH
  postal_code: 43214
  country: US
timezone: America/New_York
hours: Mon-Wed 8am-5pm; Thu 10am-7pm; Fri 8am-2pm
currency: USD
services:
  - name: New patient exam
    description: A thorough check of your teeth and gums, with digital X-rays, an oral cancer screening and a written treatment plan.
    price: 120
    duration: 60 min
  - name: Checkup and cleaning
    description: Our hygienist removes plaque and tartar and polishes your teeth, then the dentist takes a look. Recommended every six months.
    price: 135
    duration: 45 min
  - name: Children's visit
    description: An exam, cleaning and fluoride varnish for ages 1 to 12. Sealants are $40 a tooth.
    price: 80
    duration: 30 min
  - name: Emergency visit
    description: Same-day relief for toothache, swelling, or a broken or knocked-out tooth.
    price: 95
    duration: 30 min
  - name: Fillings
    description: Tooth-colored composite to repair decay and small chips. We don't use silver amalgam.
    price: 160-290
  - name: Root canal treatment
    description: Saves a tooth whose nerve is infected, usually in one visit under local anesthetic.
    price: 800-1250
  - name: Crowns
    description: A porcelain cover for a cracked or weakened tooth, made in our office the same day.
    price: 1150
  - name: Extractions
    description: Simple and surgical removal, including most wisdom teeth.
    price: 180-450
  - name: Dental implants
    description: A permanent replacement for a missing tooth. The price includes the titanium post and its crown.
    price: from 3400
  - name: Teeth whitening
    description: Lifts coffee, wine and tobacco stains by up to eight shades in one sitting.
    price: 390
    duration: 90 min
  - name: Invisalign
    description: Clear, removable aligners that correct crowding and gaps in 6 to 18 months. Retainers are included.
    price: 3200-5500
  - name: Night guards
    description: Custom made to protect your teeth from clenching and grinding while you sleep.
    price: 420
faqs:
  - question: Are you accepting new patients?
    answer: Yes, of all ages, and we can usually see you within two weeks. No referral is needed.
  - question: Which insurance plans do you take?
    answer: We are in network with Delta Dental, Cigna, Aetna and MetLife PPO plans, and we file the claim for you. We don't take Medicaid.
  - question: What if I don't have insurance?
    answer: Our membership is $29 a month. It covers two cleanings a year and takes 15% off other treatment.
  - question: I'm nervous about the dentist. Can you help?
    answer: Many of our patients are. We go at your pace, and offer nitrous oxide or a mild oral sedative. We don't offer general anesthesia.
  - question: What should I bring to my first visit?
    answer: A photo ID, your insurance card and a list of your medications. Come ten minutes early for the forms.
  - question: Is dental treatment safe during pregnancy?
    answer: Yes, and cleanings are encouraged. Let us know, and we will put off X-rays and anything that can wait.
  - question: Do you do metal braces?
    answer: No. We refer you to an orthodontist when Invisalign is not suitable.
  - question: Is there parking?
    answer: Yes, a free lot right outside. We are on the ground floor, with a ramp and wide doors.
policies:
  - title: Payment and financing
    text: Your share is due on the day, by cash, check, card, HSA or FSA. Treatment over $500 can be paid over 12 months, interest-free, with CareCredit.
  - title: Missed appointments
    text: Please give us 48 hours' notice to cancel or reschedule. Otherwise there is a $50 fee.
  - title: Privacy and records
    text: Your health information is kept confidential under HIPAA. With your written consent we send your records and X-rays to another office at no charge.
actions: [submit_inquiry]
booking:
  services:
    - New patient exam
    - Checkup and cleaning
    - Children's visit
    - Teeth whitening
notify:
  - email: office@mapleridgedental.example
