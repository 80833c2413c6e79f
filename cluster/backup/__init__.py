"""Backups of a galaxy, made and restored by the tools of Postgres."""
