"""An `Index` in; marks and the printed index out."""
