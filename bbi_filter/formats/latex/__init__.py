"""LaTeX sources: `reading` finds their prose, and `marking` puts marks into it."""
