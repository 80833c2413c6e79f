"""What is built on a body: where it stands, and the cells that it is made of."""
