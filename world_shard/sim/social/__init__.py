"""What players do with each other."""
