"""Game rules: pure, synchronous code with no dependency on Discord or a database."""
