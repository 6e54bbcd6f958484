"""Background jobs. Each is a row, so none is lost with a process or a broker; Celery says when to look."""
