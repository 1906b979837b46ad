"""What the readers of all formats share, from a file's bytes to its rows of edges."""
