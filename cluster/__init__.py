"""The `starshard` command, the director and the local stack."""
