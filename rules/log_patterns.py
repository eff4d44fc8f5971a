"""The wording by which saved log events are recognised. Released journals hold it, so a pattern is never removed."""

import re

NOTE_TITLE = "Note"  # of the journal entry of a GM's or player's own text, which no pattern applies to
SESSION_LABEL = "Session"  # of the ChangeEvent that starts a session

WARP_ENTRY_PATTERN = re.compile(r".+ enters the warp")
SYSTEM_ARRIVAL_PATTERN = re.compile(r"The ship is at the edge of (.+)")
PLACE_ARRIVAL_PATTERN = re.compile(r"The ship reaches (.+)")
