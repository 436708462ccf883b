"""What a host hands over, packed and laid out as a strip of cells for each variable."""
