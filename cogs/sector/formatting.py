"""Text formatting for factions, worlds and links."""

from bot.imaging import Colour
from bot.ui import Text, format_subtext, join_markdown, mark_if_hidden
from rules.sector.models import Faction, NamedSectorWorld
from rules.sector.tables import load_trait_tables
from rules.warp.tables import load_warp_tables

FACTION_BADGES: tuple[tuple[str, Colour], ...] = (
    ("🔴", (232, 76, 88)), ("🔵", (84, 160, 244)), ("🟢", (104, 200, 108)), ("🟡", (246, 212, 80)),
    ("🟣", (186, 122, 232)), ("🟠", (246, 146, 48)), ("⚪", (232, 234, 238)), ("🟤", (184, 118, 84)),
)  # fmt: skip


def format_faction_name(badge: int, name: str) -> str:
    return f"{FACTION_BADGES[badge][0]} {name}"


def get_quality_name(quality: str) -> str:
    return load_warp_tables().routes[quality].name


def format_chart(chart_id: str) -> str:
    """Return the chart's name and its modifier to Navigation (Warp), or "" if `chart_id` is blank."""
    if not chart_id:
        return ""
    row = load_warp_tables().charts[chart_id]
    return f"{row.name} {row.modifier:+}"


def get_world_type_name(named_world: NamedSectorWorld) -> str:
    return load_trait_tables().types[named_world.world.type].name if named_world.world.type else "No type yet"


def format_world_line(named_world: NamedSectorWorld, controller: Faction | None = None) -> Text:
    controller_text = format_faction_name(controller.badge, controller.name) if controller else None
    return join_markdown(
        " · ",
        [
            t"**{mark_if_hidden(named_world.name, named_world.hidden)}**",
            get_world_type_name(named_world),
            named_world.world.trait_name,
            controller_text,
        ],
    )


def format_world_entry(named_world: NamedSectorWorld, controller: Faction | None = None) -> list[Text]:
    """Return a list entry for `named_world` as two short lines, to fit a phone screen."""
    world = named_world.world
    controller_text = format_faction_name(controller.badge, controller.name) if controller else None
    incomes = [f"{amount} {label}" for label, amount in (("Armoury", world.income), ("Honour", world.honour)) if amount]
    return [
        join_markdown(" · ", [t"**{mark_if_hidden(named_world.name, named_world.hidden)}**", controller_text]),
        format_subtext(join_markdown(" · ", [get_world_type_name(named_world), world.trait_name, *incomes])),
    ]
