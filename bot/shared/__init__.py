"""Feature UI that several cogs use."""
