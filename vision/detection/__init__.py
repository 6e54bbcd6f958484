"""The detector family: its network, training, export and inference."""
