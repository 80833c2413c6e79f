"""Parked ships."""
