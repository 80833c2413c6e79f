"""The weapons of rigs, what is thrown by hand, and spotting. Units are the pack format's: blocks, ticks, degrees."""
