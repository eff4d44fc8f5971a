"""Reading stat blocks and character sheets, and importing them as explorers. The entry point is `parser`."""
