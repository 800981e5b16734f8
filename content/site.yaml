# yaml-language-server: $schema=site.schema.json
name: Main Street Agents
base_url: https://agents.example
# Gets alerts, and the leads of any business that has no destination of its own.
notify:
  - email: operations@agents.example
