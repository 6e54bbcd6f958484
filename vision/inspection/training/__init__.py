"""Training the inspection models."""
