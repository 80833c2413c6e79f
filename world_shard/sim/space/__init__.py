"""A system's space: flight, and what is met in it."""
