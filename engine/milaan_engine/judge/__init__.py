"""Is this reuse? Fitted networks over named features."""
