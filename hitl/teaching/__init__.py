"""Teaching a workstation its actions, gestures and tools."""
