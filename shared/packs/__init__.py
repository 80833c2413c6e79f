"""Reads content packs in MCHeli's formats: vehicles, weapons, throwables, models and HUD scripts."""
