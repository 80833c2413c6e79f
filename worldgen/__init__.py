"""The galaxy and its terrain, as pure functions of the seed."""
