"""Types, choices and autocompleters of the `/sector` options."""

from discord.app_commands import Range

from bot.core.commands import make_entity_autocompleter
from cogs.sector.autocomplete import (
    suggest_sector_worlds,
)
from rules.sector import ledger, ownership
from rules.sector.models import MAX_POINTS, Faction
from rules.sector.tables import load_trait_tables
from rules.worlds.models import StarSystem

NameOption = Range[str, 1, 200]
CostOption = Range[int, 1, 100_000]
PointDeltaOption = Range[int, -MAX_POINTS, MAX_POINTS]
PointsOption = Range[int, 0, 100_000]
BannerCountOption = Range[int, 0, ledger.MAX_BANNERS]

SYSTEM_COMPLETER = make_entity_autocompleter(StarSystem)
BATTLE_COMPLETERS = {
    "faction": make_entity_autocompleter(Faction),
    "system": make_entity_autocompleter(StarSystem),
    "world": suggest_sector_worlds,
}
NO_CONTROLLER = "nobody"
TRAIT_CHOICES = {ownership.ROLL_TRAIT: "Roll one", ownership.NO_TRAIT: "No trait"} | {
    row.id: f"{row.name} ({load_trait_tables().types[row.type].name})" for row in load_trait_tables().traits.rows
}
REPAIRS = "repairs"
PURCHASE_LABELS = {
    "titan": "A Titan",
    "titan_weapon": "A Titan weapon",
    "upgrade": "A Titan Upgrade",
    "scion": "A Knight Scion",
    "scion_weapon": "A Scion's weapon",
    "extra_scion_weapon": "An extra Scion's weapon",
    REPAIRS: "Repairs",
    "other": "Something else",
}
UNIT_KIND_LABELS = {
    kind: name
    for table in load_trait_tables().kinds
    for kind, name in load_trait_tables().get_kind_names(table).items()
}
UNIT_KIND_LABELS["other"] = "Another kind"
