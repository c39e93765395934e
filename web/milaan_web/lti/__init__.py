"""The pages of LTI: inside a platform, in a window beside it, and for the administrator."""
