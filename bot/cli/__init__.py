"""The `voidfarer` command and its subcommands."""
