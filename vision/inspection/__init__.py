"""Surface inspection: from a picture to a verdict."""
