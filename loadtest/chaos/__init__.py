"""Fault runs: bots build and travel on a cluster of its own while things break, and the audit says what was lost."""
