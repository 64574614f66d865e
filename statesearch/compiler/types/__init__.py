"""One file for each type: its words, its joins, its packing and its operators. `catalogue` lists them."""
