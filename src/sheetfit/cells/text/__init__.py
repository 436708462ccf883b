"""Numbers, dates and words as people write them."""
