"""Video files and cameras, decoded with PyAV."""
