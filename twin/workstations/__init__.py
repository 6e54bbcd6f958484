"""Workstations: what is done at each, checked against its procedure."""
