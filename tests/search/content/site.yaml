name: Five trades
base_url: https://trades.example
