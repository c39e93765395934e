"""Bhargava, Baoni, Jain and Sharma (2016), "BITS_PILANI@DPIL-FIRE2016"."""
