"""What each audience may see of the campaign's tables."""

import re

from rules.custom_tables.compiler import INLINE_REFERENCE, is_dice
from rules.custom_tables.rolling import SECRET_PLACEHOLDER
from rules.game import Game
from rules.npcs.models import Npc
from rules.search import make_comparison_key
from rules.table_overrides import CustomTable, TableDefinition

_NAMED_CLAUSE = re.compile(
    r"\b(?P<verb>roll (?:\w+ |[\w+-]+ times? )?on |fight (?:[0-9][\w+-]* |d[0-9][\w+-]* )?(?:× )?)", re.IGNORECASE
)


class SecretMask:
    """Replaces the names of secret tables and hidden NPCs where a row's text refers to them."""

    def __init__(self, game: Game) -> None:
        hidden_names = [
            *game.entities.get_names(CustomTable, public=False).values(),
            *game.entities.get_names(Npc, public=False).values(),
        ]
        self._hidden_keys = {make_comparison_key(name) for name in hidden_names}
        self._shared_keys = set(map(make_comparison_key, game.entities.get_names(CustomTable, public=True).values()))

    def mask_text(self, text: str) -> str:
        text = INLINE_REFERENCE.sub(self._mask_reference, text)
        for match in reversed(list(_NAMED_CLAUSE.finditer(text))):
            if end := self._find_hidden_name_end(text, match.end()):
                text = text[: match.end()] + SECRET_PLACEHOLDER + text[end:]
        return text

    def _mask_reference(self, match: re.Match[str]) -> str:
        return (
            match[0] if is_dice(match[1]) or make_comparison_key(match[1]) in self._shared_keys else SECRET_PLACEHOLDER
        )

    def _find_hidden_name_end(self, text: str, start: int) -> int:
        """Return the end index of the longest hidden name at `start`, or 0."""
        for word in reversed(list(re.finditer(r"\w+", text[start : start + 90]))):
            name = text[start : start + word.end()]
            keys = {make_comparison_key(spelling) for spelling in (name, re.sub(r"(?i)^(?:the|an?|x) ", "", name))}
            if not self._hidden_keys.isdisjoint(keys | {key.removesuffix("s") for key in keys}):
                return start + word.end()
        return 0


def project_table(game: Game, table: CustomTable, *, include_secrets: bool) -> TableDefinition:
    """Return the definition of `table`. Without `include_secrets` it has no target and names nothing secret."""
    if include_secrets:
        return table.definition
    mask, rows = SecretMask(game), []
    for row in table.definition.rows:
        game.checkpoint()
        rows.append(row.model_copy(update={"text": mask.mask_text(row.text)}))
    return table.definition.model_copy(update={"rows": rows, "target": ""})


def list_visible_tables(game: Game, *, include_secrets: bool) -> list[TableDefinition]:
    """Return the tables, by name, that a GM (`include_secrets`) or a player may see. Exports use this."""
    table_ids = game.entities.get_names(CustomTable, public=None if include_secrets else True)
    game.entities.prefetch_keys((CustomTable.kind, table_id) for table_id in table_ids)
    tables = [game.entities.require(CustomTable, table_id) for table_id in table_ids]
    definitions = (project_table(game, table, include_secrets=include_secrets) for table in tables)
    return sorted(definitions, key=lambda definition: definition.name.casefold())
