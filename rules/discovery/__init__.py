"""Discovery sites: a risk-and-reward game played with a deck of cards (a fan-made house rule)."""
