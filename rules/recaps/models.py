"""The saved recap of a session."""

import re
from collections.abc import Mapping
from typing import ClassVar

from rules.crew import Explorer
from rules.entity import Entity, IndexFields
from rules.errors import UserError
from rules.game import Game

MAX_RECAP_LENGTH, MAX_STORED_RECAP_LENGTH = 3_500, 20_000
_TOKEN_START, _TOKEN_END = "\ue000", "\ue001"  # private-use characters
_TOKEN_PATTERN = re.compile(f"{_TOKEN_START}([^{_TOKEN_START}{_TOKEN_END}]{{1,40}}){_TOKEN_END}")


class Recap(Entity):
    """A draft until it is `posted`. Its id is `get_recap_id(session)`.

    `text` is plain, with a token for each explorer's name, so that erasing an explorer also applies to it. Read it
    with `get_text`.
    """

    kind: ClassVar[str] = "recap"

    session: int
    text: str = ""
    edited: bool = False
    posted: bool = False

    @property
    def title(self) -> str:
        return f"Recap of session {self.session}"

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.title, public=self.posted)

    def get_text(self, game: Game) -> str:
        """Return the plain text, with the explorers' current names."""
        names = game.entities.get_names(Explorer, ids=_TOKEN_PATTERN.findall(self.text))
        return _TOKEN_PATTERN.sub(lambda match: names.get(match[1], "A former explorer"), self.text)

    def set_text(self, text: str, explorer_names: Mapping[str, str]) -> None:
        """Save the plain `text`, with a token for each of `explorer_names`, which is keyed by id."""
        self.text = text.replace(_TOKEN_START, "")
        ids_by_name = {name: explorer_id for explorer_id, name in explorer_names.items() if name and name in text}
        if ids_by_name:
            alternatives = "|".join(map(re.escape, sorted(ids_by_name, key=len, reverse=True)))
            self.text = re.sub(
                rf"(?<!\w)(?:{alternatives})(?!\w)",
                lambda match: f"{_TOKEN_START}{ids_by_name[match[0]]}{_TOKEN_END}",
                self.text,
            )
        if len(self.text) > MAX_STORED_RECAP_LENGTH:
            raise UserError("That recap names explorers too often to be saved. Shorten it.")


def get_recap_id(session: int) -> str:
    return f"s{session}"
