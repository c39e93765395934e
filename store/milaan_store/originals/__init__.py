"""The files that were handed in, and where the matched words stand on their pages."""
