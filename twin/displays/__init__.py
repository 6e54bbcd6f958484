"""Wall displays: revocable links that show one workshop, read-only, with no one signed in."""
