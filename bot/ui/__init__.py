"""The message kit: everything that a cog needs to describe a screen."""

from bot.ui.forms import Form, PickField, TextField, whole_number
from bot.ui.narration import dice, name_of, story, verdict
from bot.ui.parts import (
    DANGER,
    GOOD,
    MAIN,
    MAX_OPTIONS,
    PLAIN,
    ROW,
    RULE,
    Accent,
    Beside,
    Button,
    File,
    Item,
    Part,
    Picture,
    Private,
    Public,
    Screen,
    Select,
)
from bot.ui.text import LOCK, LOCK_KEY, Text, and_more, bar, clip, dotted, joined, locked, mention, small
from rules.wording import plural

__all__ = [
    "DANGER", "GOOD", "LOCK", "LOCK_KEY", "MAIN", "MAX_OPTIONS", "PLAIN", "ROW", "RULE", "Accent", "Beside", "Button",
    "File", "Form", "Item", "Part", "PickField", "Picture", "Private", "Public", "Screen", "Select", "Text",
    "TextField", "and_more", "bar", "clip", "dice", "dotted", "joined", "locked", "mention", "name_of", "plural",
    "small", "story", "verdict", "whole_number",
]  # fmt: skip
