"""Pages from proofs, and headings from a PDF alone, measured on books typeset for the purpose."""
