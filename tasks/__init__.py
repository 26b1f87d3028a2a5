"""One module or folder a task."""
