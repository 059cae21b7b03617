"""The methods. Each has a `rank` that scores candidate terms and their mentions."""
