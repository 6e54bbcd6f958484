"""Mail and chat services, through Apprise."""
