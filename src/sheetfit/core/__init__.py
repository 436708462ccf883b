"""Arrays in, frozen results out. Nothing here knows of cells."""
