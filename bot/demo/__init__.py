"""The bot on a simulated Discord, for `voidfarer demo` and the tests. Production code does not import it."""
