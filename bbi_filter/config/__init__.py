"""Settings and decisions, as `bbi.toml` and `bbi.lock` store them."""
