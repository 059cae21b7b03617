"""What every stage speaks of: the manuscript, its pages and its index."""
