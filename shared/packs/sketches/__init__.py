"""Makes the models and pictures of the game's own pack from short descriptions, as the same bytes everywhere."""
