"""The edge: logs players in, limits and routes their intents, and fans state out."""
