"""Page proofs: read as a book of their own, or aligned with a manuscript to give its pages."""
