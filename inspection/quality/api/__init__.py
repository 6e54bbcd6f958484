"""The API of inspection."""
