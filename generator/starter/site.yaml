# yaml-language-server: $schema=site.schema.json
name: My Agency
# Where the site will be served. It may have a path.
base_url: https://agents.example
# These get alerts, and the leads of any business that has no destination of its own.
notify:
  - email: you@agency.example
