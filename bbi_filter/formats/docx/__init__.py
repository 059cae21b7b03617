"""Word documents, read through pandoc with their `XE` fields whole."""
