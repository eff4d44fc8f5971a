"""Text and select options for hulls, components and ship stats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched

from bot.core.controls import Control
from bot.ui import (
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    Select,
    SelectOption,
    Text,
    format_count,
    format_subtext,
    join_markdown,
    join_with_dots,
)
from rules.entity import Entity
from rules.game import Game
from rules.ships import tables
from rules.ships.components import Component, ComponentOverrides
from rules.ships.craftsmanship import Craftsmanship
from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard
from rules.ships.stats import ShipBonus, ShipStat, ShipTrait
from rules.ships.tables import ComponentKind, ComponentType, HullClass, HullType, ShipWeaponProfile

SIGNED_STATS = (ShipStat.MANOEUVRABILITY, ShipStat.DETECTION)
HANDLING_STATS = (ShipStat.SPEED, ShipStat.MANOEUVRABILITY, ShipStat.DETECTION)
DEFENCE_STATS = (ShipStat.ARMOUR, ShipStat.SHIELDS, ShipStat.TURRETS)
GAUGE_MAXIMUM_STATS = (ShipStat.MAX_HULL, ShipStat.MAX_POPULATION, ShipStat.MAX_MORALE, ShipStat.MAX_STORES)
_SHORT_STAT_LABELS = {ShipStat.SHIELDS: "Shields"}
_KIND_HEADINGS = {
    ComponentKind.HOLD: "Holds and quarters",
    ComponentKind.AUGMENT: "Augments",
    ComponentKind.FACILITY: "Facilities",
}
_TRAIT_DESCRIPTIONS = {
    ShipTrait.SELF_POWERED: "never unpowered",
    ShipTrait.BULKY: "ignores its first critical each session",
    ShipTrait.DEFLECTS: "its criticals strike two other components",
    ShipTrait.INDESTRUCTIBLE: "a critical only shuts it down",
    ShipTrait.BLOODTHIRSTY: "a critical on it costs 1 Crew and 3 Morale",
    ShipTrait.ENTROPIC: "ignores criticals of 5 or less",
    ShipTrait.BELOVED: "losing it costs 6 Morale",
    ShipTrait.OVERCHARGES: "overcharges a weapon once a session",
    ShipTrait.MODULAR: "takes no days to remove",
}


def format_kind_heading(kind: ComponentKind) -> str:
    return _KIND_HEADINGS.get(kind) or kind.label[0].upper() + kind.label[1:]


def format_stat_value(ship: Ship, stat: ShipStat) -> str:
    return format(ship.get_stat(stat), "+" if stat in SIGNED_STATS else "")


def get_stat_label(stat: ShipStat) -> str:
    return _SHORT_STAT_LABELS.get(stat, stat.label)


def format_stat_lines(ship: Ship) -> list[Text]:
    return [
        join_markdown(" · ", (t"{get_stat_label(stat)} **{format_stat_value(ship, stat)}**" for stat in row))
        for row in (HANDLING_STATS, DEFENCE_STATS)
    ]


def format_crew_quality(rating: int) -> str:
    quality = next((row.name for row in tables.load_crew_quality_table().rows if row.rating == rating), None)
    return f"{quality} crew ({rating})" if quality else f"Crew rating {rating}"


def format_weapon_profile(weapon: ShipWeaponProfile) -> str:
    strength = weapon.strength_dice or weapon.strength
    return f"Str {strength}, {weapon.damage}, Crit {weapon.crit or '-'}, Range {weapon.range}"


def format_component_state(component: Component) -> str:
    """Return the comma-separated conditions of `component`, or "" if it has none."""
    return ", ".join([*component.conditions, *["shut down"] * bool(component.shut_down)])


def format_component_label(component: Component) -> Text:
    state = format_component_state(component)
    name = component.name + f" ({component.quality.grade.capitalize()})" * (component.craftsmanship != "common")
    return t"{name} (**{state}**)" if state else name


def list_armament(ship: Ship) -> list[Component]:
    """Return the weapons and launchers in the order in which the sheet and the schematic number them."""
    return [*ship.weapons, *ship.launchers]


def format_weapon_lines(ship: Ship) -> Iterator[Text]:
    for number, weapon in enumerate(ship.weapons, 1):
        arcs_text = ", ".join(weapon.get_arcs(ship.hull.hull_class)) or "nowhere"
        yield t"**{number}** {format_component_label(weapon)}, {weapon.slot or 'unmounted'}"
        yield format_subtext(f"{format_weapon_profile(ship.get_weapon_profile(weapon))} · fires {arcs_text}")
    for number, launcher in enumerate(ship.launchers, len(ship.weapons) + 1):
        yield t"**{number}** {format_component_label(launcher)}, {launcher.slot or 'hold'}"
        yield format_subtext(f"{format_launcher_profile(launcher)} · {format_ordnance(launcher)}")


def format_launcher_profile(component: Component) -> str:
    if not (launcher := component.type.launcher):
        return ""
    if component.kind is ComponentKind.NOVA_CANNON:
        return f"{launcher.damage}, Range {launcher.min_range}-{launcher.range}"
    return f"Str {launcher.strength_dice or launcher.strength}, holds {launcher.capacity}"


def format_ordnance(component: Component) -> str:
    squadron_counts = Counter(squadron.craft_entry.name for squadron in component.squadrons)
    entries = [f"{stock.count} {stock.label}" for stock in component.torpedoes if stock.count]
    entries += [format_count(count, f"{name} squadron") for name, count in squadron_counts.items()]
    return ", ".join(entries + [format_count(component.shells, "shell")] * bool(component.shells)) or "empty"


def batch_options(
    placeholder: str, options: Sequence[SelectOption]
) -> Iterator[tuple[int, str, Sequence[SelectOption]]]:
    """Yield (index, placeholder, options) for each select. Several selects split `options` alphabetically."""
    if len(options) <= MAX_SELECT_OPTIONS:
        yield 0, placeholder, options
        return
    sorted_options = sorted(options, key=lambda option: option.label)
    for index, batch in enumerate(batched(sorted_options, MAX_SELECT_OPTIONS, strict=False)):
        yield index, f"{batch[0].label[:3]}–{batch[-1].label[:3]}: {placeholder}", batch  # a phone truncates the end


def format_component_costs(component: Component, hull_class: HullClass) -> str:
    size = component.get_size(hull_class)
    return f"{f'Makes {size.generates}' if size.generates else size.power} Power, {size.space} Space"


def format_component_effects(component: Component) -> str:
    overrides = component.tweaks or ComponentOverrides()
    extras = [
        *map(_format_bonus, overrides.bonuses),
        *(_TRAIT_DESCRIPTIONS.get(trait, trait) for trait in overrides.traits),
    ]
    extras += [f"{component.accuracy:+} to shoot with it"] * bool(component.accuracy)
    parts = [
        format_weapon_profile(component.weapon) if component.weapon else format_launcher_profile(component),
        component.type.summary,
    ]
    parts += [f"GM applies: {component.type.rule}"] * bool(component.type.rule)
    return "; ".join(filter(None, [*parts, *(extra.replace("_", " ") for extra in extras)]))


def _format_bonus(bonus: ShipBonus) -> str:
    label = bonus.stat.label if bonus.stat else " and ".join(bonus.skills) or "tests"
    return f"{label} {bonus.value:+}" + f" ({', '.join(bonus.when)})" * bool(bonus.when)


def build_component_option(
    component_type: ComponentType, hull_class: HullClass, *, is_selected: bool = False
) -> SelectOption:
    """Return a select option for `component_type` that includes its Ship Point cost, for the ship builder."""
    component = Component(base=component_type.id, custom=component_type)
    detail = join_with_dots(
        f"{format_component_costs(component, hull_class)}, {component_type.points} SP",
        format_component_effects(component),
    )
    origin_text = "" if component_type.origin == "standard" else f" ({component_type.origin})"
    return SelectOption(component_type.id, component_type.name + origin_text, detail, selected=is_selected)


def build_hull_option(hull: HullType, *, is_selected: bool = False) -> SelectOption:
    slots = ", ".join(f"{count} {slot}" for slot, count in Counter(hull.slots).items()) or "no weapons"
    detail = (
        f"Space {hull.space}, Speed {hull.speed}, Man {hull.manoeuvrability:+}, Det {hull.detection:+}, "
        f"Hull {hull.integrity}, Armour {hull.armour} · {slots}"
    )
    return SelectOption(hull.id, f"{hull.name}, {hull.points} SP", detail, selected=is_selected)


def build_component_selects[T: Entity](
    control: Control[T, int], entity: T, placeholder: str, ship: Ship, components: Sequence[Component]
) -> list[Select]:
    """Return as many selects as `components` requires. Each option value is a component number.

    A select's argument is its index, which only makes its custom id unique.
    """
    options = []
    for component in components:
        costs_text = format_component_costs(component, ship.hull.hull_class)
        description = ", ".join(filter(None, [component.slot, costs_text, format_component_state(component)]))
        options.append(SelectOption(str(component.number), component.name, description))
    batches = batched(options, MAX_SELECT_OPTIONS, strict=False)
    return [control.build_select(entity, placeholder, batch, index) for index, batch in enumerate(batches)]


def mark_unreleased(game: Game, option: SelectOption) -> SelectOption:
    """Add a lock to the option of a homebrew hull or component that players cannot see."""
    return (
        replace(option, emoji=LOCK_EMOJI)
        if option.value in game.entities.get_singleton(Shipyard).unreleased
        else option
    )


def build_craftsmanship_options(component: Component) -> list[SelectOption]:
    """Return one option for each craftsmanship of `component`. Each value is an index in its variants."""
    return [
        SelectOption(
            str(index),
            _format_craftsmanship(variant, component),
            f"{variant.adjust_points(component.type.points)} SP",
            selected=variant.id == component.craftsmanship,
        )
        for index, variant in enumerate(component.list_craftsmanship_variants())
    ]


def _format_craftsmanship(variant: Craftsmanship, component: Component) -> str:
    power = {"Power made": variant.generates} if component.type.sizes[0].generates else {"Power": variant.power}
    changes = power | {
        "Space": variant.space,
        "Str": variant.strength,
        "Damage": variant.damage,
        "Range": variant.range,
        "Crit": variant.crit,
    }
    return ", ".join([variant.grade.capitalize(), *(f"{name} {value:+}" for name, value in changes.items() if value)])
