"""The API of the queue and the library."""
