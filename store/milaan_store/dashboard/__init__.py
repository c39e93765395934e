"""Figures over all the checks that a viewer may read."""
