"""A simulated workshop with exact truth, for demos, planning and tests. Only ``demo`` and ``past`` need Django."""
