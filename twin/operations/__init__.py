"""The operation in progress in each zone, and so the limits in force."""
