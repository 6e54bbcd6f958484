"""What happened on the floor: its storage, replay, reports, what-if and muster."""
