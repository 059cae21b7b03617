"""Read lists of terms and old indexes."""
