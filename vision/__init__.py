"""Pictures in, boxes out: video, cameras, networks and their training. Nothing here imports Django."""
