"""The systems of Agarwal et al. (2017) and Bhargava et al. (2016). See docs/papers.md."""
