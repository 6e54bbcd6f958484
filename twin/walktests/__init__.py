"""Walk tests: the proof, signed by safety staff, that the cameras find a person throughout a zone."""
