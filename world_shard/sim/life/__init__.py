"""Animals, machines and settlers."""
