"""Scored terms in, an `Index` out."""
