"""Tables of who rates whom."""
