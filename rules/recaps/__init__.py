"""Session recaps, which are drafted from public log events, and the campaign's open threads."""
