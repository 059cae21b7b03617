"""The methods. Each scores candidate terms and their mentions."""
