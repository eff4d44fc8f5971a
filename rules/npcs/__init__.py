"""People and factions that the GM records, and their standing with the dynasty."""
