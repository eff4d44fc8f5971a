"""Top layer of the rules: campaign creation, the effect engine and the calendar."""
