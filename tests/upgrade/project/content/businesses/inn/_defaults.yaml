branch_of: inn
timezone: America/Chicago
currency: USD
notify:
  - webhook: ${CHAIN_URL}
