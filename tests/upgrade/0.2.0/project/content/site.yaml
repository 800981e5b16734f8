name: Upgrade Agency
base_url: https://www.agency.example
runtime_url: https://agents.example
theme: agency
language: en
accent: "#334488"
directory: true
registry:
  public_key: 11qYAYKxCrfVS/7TyWQHOg7hcvPapiMlrwIaaPcHURo=
  version: 1.0.0
notify:
  - webhook: ${OPERATOR_URL}
    secret: ${OPERATOR_SECRET}
  - email: ops@agency.example
  - slack: ${OPERATOR_SLACK_URL}
