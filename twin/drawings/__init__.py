"""Floor plans from the files that people have, and the plan editor's changes to a workshop."""
