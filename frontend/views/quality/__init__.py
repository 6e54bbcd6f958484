"""The pages of quality control."""
