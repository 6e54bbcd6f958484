"""Modbus TCP, with the twin as the client. It knows nothing of what the registers mean."""
