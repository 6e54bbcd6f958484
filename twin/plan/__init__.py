"""A workshop as one immutable value, which is also the workshop file. No Django."""
