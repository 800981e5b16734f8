name: Main Street Agents
base_url: https://agents.example
