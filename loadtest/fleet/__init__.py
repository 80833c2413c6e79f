"""Many bots in one process: their scenarios, what they measure, and the audit of what the server kept."""
