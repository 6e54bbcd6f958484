"""Setting cameras up: their sources, uploaded videos, calibration pictures and coverage."""
