"""The edge: watches cameras and reports to a server through its API. No database, no torch."""
