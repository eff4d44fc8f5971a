"""Surface maps of worlds, and treks across them."""
