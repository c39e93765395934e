"""Agarwal, Mujadia, Mamidi and Sharma (2017), "Semantic Textual Similarity for Hindi"."""
