"""The twin's database backend for PostgreSQL."""
