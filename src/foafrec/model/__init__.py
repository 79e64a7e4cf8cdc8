"""Plain records that the other packages pass between them."""
