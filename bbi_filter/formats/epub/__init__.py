"""What bbi reads of an EPUB beyond the text that pandoc gives it."""
