"""The durable outbox: messages are rows first, and are sent from there."""
