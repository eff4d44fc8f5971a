"""Reduces imported HTML and Markdown to plain text. Every repeat is bounded, so matching takes linear time."""

import html
import re

_FOUNDRY_LINK = re.compile(r"@(\w{1,20})\[([^\[\]]{1,200})\](?:\{([^{}]{1,200})\})?")
_FOUNDRY_ROLL = re.compile(r"\[\[/(?:r|roll|gmr|gmroll|br) ([^\[\]#]{1,40})(?:#[^\[\]]{0,99})?\]\](?:\{[^{}]{0,99}\})?")
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|ul|ol|tr|td|th|h[1-6])(?:[ /][^<>]{0,300})?>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][a-z0-9]{0,15}(?:[ /][^<>]{0,500})?>", re.IGNORECASE)
_MARKDOWN_TOKEN = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])|(?<![\w*])(?P<mark>\*{1,3}|_{1,2}|`)(?P<span>[^\s*_`][^*_`]{0,300})(?P=mark)(?!\w)"
    r"|(?<!\[)\[(?P<label>[^\[\]]{1,200})\]\([^()\s]{1,300}\)|<br ?/?>"
)


def _replace_foundry_link(match: re.Match[str]) -> str:
    label = match[3] or match[2]
    return f"[[{label}]]" if "RollTable" in match[1] + match[2] else label


def strip_html(text: str) -> str:
    """Return Foundry's `text` without tags. A link to a table becomes `[[name]]`, and an inline roll its dice."""
    text = _TAG.sub("", _BLOCK_TAG.sub(" ", text))
    text = re.sub(r"&#?\w{1,8};", lambda match: html.unescape(match[0]), text)
    return " ".join(_FOUNDRY_LINK.sub(_replace_foundry_link, _FOUNDRY_ROLL.sub(r"\1", text)).split())


def strip_markdown(text: str) -> str:
    """Return `text` without emphasis marks, link addresses and backslash escapes."""
    return _MARKDOWN_TOKEN.sub(lambda match: match["escaped"] or match["span"] or match["label"] or " ", text)


def escape_markdown(text: str) -> str:
    return re.sub(r"[\\*_`|<>\[\]#~&]", r"\\\g<0>", text)
