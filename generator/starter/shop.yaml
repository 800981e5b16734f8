# A schema.org type, such as Store, ClothingStore or BookStore.
type: ClothingStore
hours:
  mon-sat: 10am-6pm
# Or name an export from Shopify or WooCommerce, or any sheet: product_files: [products.csv]
products:
  - name: Linen shirt
    category: Shirts
    price: 65
    variants:
      - { name: Medium, sku: SHIRT-M, attributes: { size: M }, available: true }
      - { name: Large, sku: SHIRT-L, attributes: { size: L }, available: false }
  - { name: Canvas bag, sku: BAG, category: Bags, price: 24 }
faqs:
  - question: Can I return something?
    answer: Yes, within 30 days.
actions: [submit_inquiry]
custom_actions:
  - name: reserve_item
    title: Reserve
    description: Asks the shop to put an item aside for the person to collect.
    fields:
      - { name: item, type: product, required: true }
      - { name: name, required: true }
      - { name: contact, type: email_or_phone, label: Email or phone, required: true }
