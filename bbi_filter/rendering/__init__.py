"""An `Index` as it prints: layout, locators, page numbers, templates, JSON and CSV."""
