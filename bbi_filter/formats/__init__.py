"""One folder for each kind of source: its reader, its marker and its proof."""
