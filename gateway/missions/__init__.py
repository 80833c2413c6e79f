"""The galaxy's own missions, as operators write them or have them written, and the lines that add colour."""
