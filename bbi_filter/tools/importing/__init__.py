"""Read what people made before: lists of terms, concordances and printed indexes."""
