"""Personal combat (Rogue Trader core rulebook, chapter IX), with distances in metres along one line."""
