"""Campaign archives and gazetteers."""
