"""The tables that a GM enters: parsing, effects, rolling, export, and packs of content."""
