"""Milaan as an LTI 1.3 tool, inside Moodle, Canvas and other learning platforms."""
