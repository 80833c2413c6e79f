"""Makes the models and pictures of the game's own pack from short descriptions, with the same bytes on every machine."""
