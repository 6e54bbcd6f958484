"""Every model's versions, with their files, and which of them is live."""
