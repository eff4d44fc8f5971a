"""Builds the title of a journal entry from the action's description and its subject."""

import tomllib
from functools import cache
from importlib.resources import files

from bot.core.context import Context, Response
from bot.ui import Screen
from rules.crew import Explorer
from rules.entity import Entity
from rules.models import Campaign

FALLBACK_TITLE = "Play continued"
# A GM can use these on a secret event or decision, which the title must not disclose.
_CONCEALABLE_ACTION_NAMES = frozenset({"warp.swap", "warp.skip", "warp.reroll", "decision.skip", "decision.decree"})
# Release 1.0.0 used the entity's kind as the title if its name could not be logged.
_TITLES_BY_LEGACY_KIND = {"Explorer": "Sheet changed", "Campaign": "Campaign changed"}


@cache
def load_action_titles() -> dict[str, str]:
    """Return the description of each action that writes to the journal, by "/command" or control name."""
    return tomllib.loads(files(__package__).joinpath("action_titles.toml").read_text(encoding="utf-8"))


def get_default_cause(action_name: str) -> str:
    """Return the cause of the changes that `action_name` makes outside any event or flow."""
    if action_name in _CONCEALABLE_ACTION_NAMES:
        return FALLBACK_TITLE
    return load_action_titles().get(action_name, FALLBACK_TITLE)


def get_subject_name(entity: Entity) -> str:
    """Return the name of `entity` for a title, or "" if it is secret, the campaign, or an explorer's erasable name."""
    index_fields = entity.get_index_fields()
    return index_fields.name if index_fields.public and not isinstance(entity, Explorer | Campaign) else ""


def build_journal_title(ctx: Context, response: Response) -> str:
    """Return "description: subject" for the action in `ctx`. The default subject is the live entity of `response`."""
    if ctx.journal_title:
        return ctx.journal_title
    description, events = load_action_titles().get(ctx.action_name, FALLBACK_TITLE), ctx.game.events
    is_public = any(not event.secret for event in events)
    if ctx.action_name in _CONCEALABLE_ACTION_NAMES and is_public and events[0].secret:
        description = FALLBACK_TITLE
    live_entity = response.live_entity if isinstance(response, Screen) else None
    subject = ctx.journal_subject or (get_subject_name(live_entity) if live_entity else "")
    return f"{description}: {subject}" if subject and subject not in description else description


def upgrade_title(title: str) -> str:
    """Return the saved `title`, or its description if release 1.0.0 saved a command or an entity kind as the title."""
    return load_action_titles().get(title, title) if title.startswith("/") else _TITLES_BY_LEGACY_KIND.get(title, title)
