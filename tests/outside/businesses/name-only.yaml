name: Smith & Sons
