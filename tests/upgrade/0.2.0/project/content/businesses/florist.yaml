name: Fern Florist
phone: +1 512 555 0122
actions:
  - submit_inquiry
notify:
  - webhook: ${FLORIST_URL}
