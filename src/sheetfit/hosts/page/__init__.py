"""One HTML file that runs SheetFit in a browser. `build` makes it, and the rest runs in it."""
