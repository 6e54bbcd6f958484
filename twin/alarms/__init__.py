"""Alarms: what was wrong, for how long, and what people did about it."""
