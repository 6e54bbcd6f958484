"""Judges positions against a workshop's limits. No Django and no clock: time is passed in."""
