"""Postgres, the truth. All SQL lives here."""
