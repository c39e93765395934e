"""Milaan beside its peers on the planted set: `python -m benchmarks.peers --data FOLDER`."""
