"""Flora, fauna and primitive species of The Koronus Bestiary. The numbers are second-hand."""
