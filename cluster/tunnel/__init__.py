"""`starshard tunnel`: stands between clients and a gateway, and records and prints what passes."""
