"""Products, parts and quality records."""
