"""The director: compares wanted worlds with owned worlds, and closes the difference."""
