name: Heron Inns
website: https://heron.example
