"""One folder for each kind of source. `interface.py` defines a format; `book.py` lists them."""
