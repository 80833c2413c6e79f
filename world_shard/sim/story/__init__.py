"""The story that the galaxy shares, and the tutorial."""
