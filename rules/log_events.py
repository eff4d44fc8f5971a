"""Log events: structured records of what an action did, stored in the journal and shown on screens.

Their text is plain, never Markdown. `who` holds an explorer id, so renaming or erasing an explorer also applies to past
events.
"""

from typing import Annotated, Literal

from pydantic import Field

from rules.dice import Roll
from rules.entity import SavedModel
from rules.skills import SkillResult


class _BaseLogEvent(SavedModel):
    who: str = ""
    secret: bool = False


class HeadlineEvent(_BaseLogEvent):
    """A notable event, such as a drawn card, that is announced to all players in a new message."""

    fact: Literal["headline"] = "headline"
    title: str
    summary: str = ""
    source: str = ""
    emblem: str = ""  # key of the announcement's thumbnail image, as "prefix:id"


class NoteEvent(_BaseLogEvent):
    """A free-text log entry."""

    fact: Literal["noted"] = "noted"
    text: str


class RollEvent(_BaseLogEvent):
    """A dice roll, displayed as `what: 1d10 = 3 -> result`."""

    fact: Literal["rolled"] = "rolled"
    what: str = ""
    roll: Roll
    result: str = ""


class ChangeEvent(_BaseLogEvent):
    """A change to the number labelled `what`, displayed as `Morale 98 -> 91 (1d10 = 7, why)`.

    `why` is the caller's detail, such as a modifier. `Game.log_events` sets `cause` to the event, card, flow or action
    in progress. It is empty in events saved by release 1.0.0.
    """

    fact: Literal["changed"] = "changed"
    what: str
    before: int
    after: int
    roll: Roll | None = None
    why: str = ""
    cause: str = ""


class SkillTestEvent(_BaseLogEvent):
    """A skill test result. `by` names a taker who is not an explorer, such as the ship's crew."""

    fact: Literal["tested"] = "tested"
    result: SkillResult
    by: str = ""
    why: str = ""


type LogEvent = Annotated[
    HeadlineEvent | NoteEvent | RollEvent | ChangeEvent | SkillTestEvent, Field(discriminator="fact")
]
