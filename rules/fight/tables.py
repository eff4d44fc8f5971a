"""The table of combat actions."""

from functools import cache
from typing import Literal

from rules.tables import Catalogue, CatalogueRow, load_table


class ActionRow(CatalogueRow):
    cost: int  # in Half Actions
    weapon: Literal["", "any", "melee", "ranged"] = ""  # the kind of weapon that it attacks with
    target: Literal["", "any", "opponent", "engaged", "ally"] = ""
    modifier: int = 0  # to its test
    is_attack: bool = False  # a turn has at most one


@cache
def load_action_table() -> Catalogue[ActionRow]:
    return load_table(__package__, "actions", Catalogue[ActionRow])
