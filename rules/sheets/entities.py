"""The saved state of character imports."""

from typing import Annotated, ClassVar

from pydantic import Field

from rules.entity import Entity, IndexFields
from rules.game import Game
from rules.references import Reference
from rules.sheets.models import ParsedSheet, SheetValues

NEW_CHARACTER, NEW_OFFICER = "new", "npc"
MAX_DRAFTS_PER_USER = 5  # a further preview replaces the oldest


class SheetDraft(Entity):
    """The characters of one import that are previewed and not yet saved. Only `author_id` may use it."""

    kind: ClassVar[str] = "sheet_draft"

    author_id: int
    is_secret: bool = False  # a GM's
    owner_id: int | None = None  # the user who gets a new character; None if a GM named nobody
    sheets: list[ParsedSheet] = Field(min_length=1)  # the first is the one in the preview
    # The explorer to update, NEW_CHARACTER or NEW_OFFICER; "" until it is chosen.
    target: Annotated[str, Reference(("explorer",), sentinels=(NEW_CHARACTER, NEW_OFFICER), weak=True)] = ""
    prefers_officer: bool = False
    resolved_conflicts: dict[str, int] = {}  # the chosen values, by `Conflict.field`

    def get_index_fields(self) -> IndexFields:
        """Index a player's draft as public, because only a GM can use the controls of any other entity."""
        return IndexFields(public=not self.is_secret)


class SheetBaseline(Entity):
    """What the last import of an explorer said, against which the next finds what changed in play.

    Its id is the explorer's.
    """

    kind: ClassVar[str] = "sheet_baseline"

    values: SheetValues = Field(default_factory=SheetValues)
    item_keys: list[str] = []  # comparison keys of the names of the items that imports have listed


def erase_import_data(game: Game, user_id: int, explorer_ids: list[str]) -> None:
    """Remove the drafts by or for `user_id`, and the baselines of `explorer_ids`."""
    for draft in game.entities.find_all(SheetDraft):
        if user_id in (draft.author_id, draft.owner_id) or draft.target in explorer_ids:
            game.entities.remove(draft)
    for explorer_id in explorer_ids:
        if baseline := game.entities.get(SheetBaseline, explorer_id):
            game.entities.remove(baseline)
