"""The player's suit: vitals, harm, death, and the gear that it carries."""
