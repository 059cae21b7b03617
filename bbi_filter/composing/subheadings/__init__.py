"""Offer wordings that a passage supports, score them, and choose for the entry as a whole."""
