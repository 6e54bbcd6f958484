"""The ways out, a folder each, with its transport and its forms."""
