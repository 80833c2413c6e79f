"""What goes on by itself: liquids, fire, plants and the sky."""
