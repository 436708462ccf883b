"""What would have happened without a test, and how well that can be known."""
