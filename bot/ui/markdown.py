"""Message text with Markdown escaped by default.

A plain `str` is always escaped. Markdown is written as a t-string, whose values are escaped: `t"**{ship.name}** has
Detection {detection:+}"`. A t-string nested in another keeps its Markdown.
"""

import re
from collections.abc import Iterable
from string.templatelib import Template

type Text = str | Template

LOCK_EMOJI = "🔒"  # marks information hidden from players
LOCK_LEGEND = f"{LOCK_EMOJI} marks what players do not know."

# Inline markup anywhere, and heading, quote or list markup where a line could start.
_MARKUP_PATTERN = r"[\\*_~|`\[<]|(?:^|(?<=^ )|(?<=  ))(?:[#>]|-(?=[ #]))"
# Discord reads a URL up to the next whitespace as JavaScript defines it, and keeps any backslash as part of the URL.
_URL = r"(?:https?|steam)://[\S\x1c-\x1f\x85]+"
_TOKEN = re.compile(
    rf"<(?P<enclosed>https?://[^\s<>]+)>|(?P<url>{_URL})|{_MARKUP_PATTERN}", re.MULTILINE | re.IGNORECASE
)
# An underscore after a letter or digit, or a lone tilde before one, cannot open a span.
_URL_MARKUP = re.compile(r"[\\*|`\[<]|(?<![a-zA-Z0-9])_|(?<=~)~|~(?![a-zA-Z0-9])")


def _escape_token(token: re.Match[str]) -> str:
    """Escape one mark with a backslash, or percent-encode the marks in a URL."""
    if not (url := token["url"] or token["enclosed"]):
        return f"\\{token[0]}"
    encoded = _URL_MARKUP.sub(lambda mark: f"%{ord(mark[0]):02X}", url)
    return f"<{encoded}>" if token["enclosed"] else encoded


def render_markdown(text: Text) -> str:
    """Return `text` as Markdown, escaping a plain string or the interpolated values of a t-string."""
    if isinstance(text, str):
        return _TOKEN.sub(_escape_token, text)
    return "".join(
        part
        if isinstance(part, str)
        else render_markdown(part.value if isinstance(part.value, Template) else format(part.value, part.format_spec))
        for part in text
    )


def join_markdown(separator: str, parts: Iterable[Text | None]) -> Template:
    """Join the non-blank `parts` with `separator`, which is not escaped."""
    return Template(separator.join(filter(None, (render_markdown(part) for part in parts if part))))


def join_with_dots(*parts: str | None) -> str:
    """Join the non-blank `parts` with middle dots, as plain text."""
    return " · ".join(filter(None, parts))


def mark_if_hidden(name: str, hidden: bool) -> str:
    """Return `name`, prefixed with the lock emoji if `hidden`."""
    return f"{LOCK_EMOJI} {name}" if hidden else name


def format_mention(user_id: int) -> Template:
    """Return a mention of `user_id`. It notifies the user only if the action pings them."""
    return Template(f"<@{user_id}>")


def format_subtext(text: Text) -> Template:
    """Return `text` in Discord's small subtext style."""
    return t"-# {text}"


def format_omitted_count(count: int, suffix: str = "") -> Template | None:
    """Return the line "And `count` more", continued by `suffix`, or None if `count` is not positive."""
    return format_subtext(f"And {count} more{suffix}.") if count > 0 else None


def format_progress_bar(value: int, max_value: int, width: int = 10) -> str:
    """Return a bar of `width` characters that is empty only at 0 and full only at `max_value`."""
    filled_count = (
        0 if value <= 0 else width if value >= max_value else min(width - 1, max(1, round(width * value / max_value)))
    )
    return "▰" * filled_count + "▱" * (width - filled_count)


def get_utf16_length(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, the upper bound of how Discord counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2


def truncate_text(text: str, max_length: int) -> str:
    """Return the plain `text`, truncated with an ellipsis if it exceeds `max_length` UTF-16 code units."""
    if get_utf16_length(text) <= max_length:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (max_length - 1)].decode("utf-16-le", "ignore").rstrip() + "…"
