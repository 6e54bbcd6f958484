"""Where live state is kept: in the process on one machine, and in Redis for a plant."""
