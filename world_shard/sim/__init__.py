"""The simulation of one world. It does no I/O; time is passed in."""
