"""Things to do for a reward."""
