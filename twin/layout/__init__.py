"""Stored workshops: every version of their plans, their cameras' sources and their files."""
