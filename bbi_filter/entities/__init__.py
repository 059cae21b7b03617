"""Tagged words in; the people and things that the book speaks of out."""
