"""Text formatting of items. It reads only projections, never the entities."""

from collections.abc import Iterator

from bot.ui import SEPARATOR, ScreenPart, Text, format_subtext, join_markdown, join_with_dots
from rules.armour import Location, format_location
from rules.treasure import tables
from rules.treasure.components import ComponentStats
from rules.treasure.item_use import SESSION_POWER_LABELS
from rules.treasure.profiles import ItemProfile
from rules.treasure.projections import ItemProjection, ItemSecretsProjection, TableRollProjection
from rules.treasure.stats import LOCATIONS_BY_AREA, WEAPON_ITEM_TYPES, ItemType
from rules.treasure.tables import ProfileChange, TreasureMarkRow

ITEM_TYPE_EMOJI: dict[ItemType, str] = {"melee": "⚔️", "ranged": "🎯", "armour": "🛡️", "gear": "🧭", "component": "⚙️"}
_ADDITIVE_FIELD_LABELS = {
    "damage": "Damage", "penetration": "Pen", "armour": "Armour", "bonus": "Tests", "power": "Power drawn",
    "output": "Power made", "space": "Space", "morale": "Morale",
}  # fmt: skip
_POWER_STATE_LABELS = {
    "available": "not used this session",
    "armed": "applies to the next test made with it",
    "used": "used this session",
}
_WEIGHT_FACTOR_LABELS = {0.5: "Half the usual weight", 2: "Twice the usual weight"}


def build_item_card(item: ItemProjection) -> list[ScreenPart]:
    profile, origin = item.profile, item.origin
    return [
        t"### {ITEM_TYPE_EMOJI[profile.type]} {format_name_and_quantity(item)}",
        format_subtext(join_with_dots(format_type_and_craftsmanship(profile), origin.name if origin else None)),
        _format_item_condition(item),
        format_profile_stats(profile),
        format_subtext("With Battlefleet Koronus, its craftsmanship counts. The refit screen shows the final numbers.")
        if profile.fitting and profile.craftsmanship != "common"
        else None,
        _format_item_state(item),
        f"It poses as: {item.disguise_name}" if item.disguise_name else None,
        format_subtext(profile.summary) if profile.summary else None,
        SEPARATOR,
        format_special_rules(item),
        t"📝 {item.note}" if item.note else None,
        format_subtext(join_with_dots(format_item_location(item), item.source)),
    ]


def format_list_entry(item: ItemProjection, *, curse_name: str = "", show_holder: bool = False) -> list[Text]:
    """Return the title line and summary line of `item` in a list."""
    flags = join_with_dots("💥 Broken" if item.broken else None, f"🔒 {curse_name}" if curse_name else None)
    title = join_markdown(" · ", [t"{ITEM_TYPE_EMOJI[item.profile.type]} **{format_name_and_quantity(item)}**", flags])
    return [
        title,
        format_subtext(
            join_with_dots(format_profile_summary(item.profile), format_item_location(item) if show_holder else None)
        ),
    ]


def format_profile_summary(profile: ItemProfile) -> str:
    return join_with_dots(profile.craftsmanship.title(), format_primary_stats(profile))


def format_primary_stats(profile: ItemProfile) -> str:
    return next(_iter_profile_lines(profile), profile.summary.partition(". ")[0])


def format_type_and_craftsmanship(profile: ItemProfile) -> str:
    return join_with_dots(
        tables.load_generator_tables().types[profile.type].name, f"{profile.craftsmanship.title()} craftsmanship"
    )


def format_profile_stats(profile: ItemProfile) -> list[Text]:
    lines = list(_iter_profile_lines(profile))
    return [t"**{lines[0]}**", *lines[1:]] if lines else []


def format_special_rules(item: ItemProjection, only_mark: TreasureMarkRow | None = None) -> Iterator[Text]:
    """Yield the rule text and stat changes of each mark, the craftsmanship and each quirk."""
    profile, mark_summaries = item.profile, {mark.name: mark.summary for mark in item.marks}
    names = [*mark_summaries, *(name for name, _ in profile.applied if name), *(rule.name for rule in profile.rules)]
    for name in [only_mark.name] if only_mark else dict.fromkeys(names):
        texts = [rule.text for rule in profile.rules if rule.name == name]
        changes = ", ".join(
            description
            for source_name, change in profile.applied
            if source_name == name
            for description in _describe_change(change)
        )
        if not name:
            yield from format_rule_bullets(texts)
            continue
        notes = [*filter(None, [mark_summaries.get(name), changes and f"Already in the profile: {changes}."])]
        yield t"**{name}.** {' '.join(texts) or (notes.pop(0) if notes else '')}"
        if notes:
            yield format_subtext(" ".join(notes))


def format_hidden_curse(secrets: ItemSecretsProjection) -> Iterator[ScreenPart]:
    """Yield the GM-only preview of an item with its hidden curse revealed."""
    if revealed_item := secrets.revealed_item:
        mark = revealed_item.marks[0]
        yield (
            SEPARATOR,
            t"🔒 **Hidden curse: {mark.name}.** Players see only the above. Revealed, it is **{revealed_item.name}**:",
        )
        yield format_profile_stats(revealed_item.profile), format_special_rules(revealed_item, only_mark=mark)
        yield format_subtext(f"Its real craftsmanship is {revealed_item.profile.craftsmanship.title()}.")


def format_rule_bullets(texts: list[str]) -> list[Text]:
    return [f"• {text}" for text in texts]


def _describe_change(change: ProfileChange) -> Iterator[str]:
    yield from (
        f"{label} {amount:+}"
        for field_name, label in _ADDITIVE_FIELD_LABELS.items()
        if (amount := getattr(change, field_name))
    )
    yield from (
        f"{field_name} ×{amount:g}"
        for field_name in ("weight", "range", "clip")
        if (amount := getattr(change, field_name)) != 1
    )
    yield from [f"damage type {change.damage_type}"] if change.damage_type else []
    yield from ["draws no Power"] if change.self_powered else []
    yield from (f"gains {quality}" for quality in sorted(change.gain))


def format_table_rolls(table_rolls: list[TableRollProjection]) -> Iterator[Text]:
    for table_roll in table_rolls:
        modifier = f"{table_roll.modifier:+}" if table_roll.modifier else ""
        yield format_subtext(
            f"{table_roll.table}: 1d10{modifier} = {table_roll.face + table_roll.modifier} → {table_roll.result}"
        )


def format_name_and_quantity(item: ItemProjection) -> str:
    return item.name if item.quantity == 1 else f"{item.name} ×{item.quantity:,}"


def format_item_location(item: ItemProjection) -> str:
    if not item.posted:
        return "Not yet posted"
    if item.installed:
        return f"Installed in {item.holder}"
    return f"Carried by {item.holder}{', put away' * item.packed}" if item.holder else "In the hold"


def _format_item_state(item: ItemProjection) -> Iterator[Text]:
    if item.ammunition:
        yield f"Ammunition: {item.ammunition}"
    for power_id, state in item.power_states.items():
        yield f"✨ {SESSION_POWER_LABELS[power_id]}: {_POWER_STATE_LABELS[state]}"
    if item.has_no_profile:
        yield format_subtext("The armoury has no such item. If it is a weapon or armour, enter its numbers.")
    if item.profile.unconfirmed:
        yield format_subtext("These numbers are unconfirmed. A GM can change them.")


def _format_item_condition(item: ItemProjection) -> Iterator[Text]:
    if item.broken:
        tests_text = ", then ".join(f"{skill} {difficulty:+}" for skill, difficulty in item.repair_tests)
        yield t"💥 **Broken.** Repair: {tests_text}"
    if item.conditions:
        yield t"⚠️ It is **{' and '.join(item.conditions)}**. Install it, then repair the ship."
    if item.has_lost_armour:
        yield "🩹 It has permanently lost Armour Points."


def _iter_profile_lines(profile: ItemProfile) -> Iterator[str]:
    """Yield the text lines of `profile`, primary stats first."""
    if profile.armour:
        yield join_with_dots(f"Armour: {format_armour_points(profile.armour)}", ", ".join(profile.armour_qualities))
    if profile.added_armour:
        yield f"Adds to armour: {format_armour_points(profile.added_armour)}"
    if profile.field_rating:
        yield f"Protection Rating {profile.field_rating} · Overloads on {profile.field_overload} or less"
    weapon = profile.weapon
    if weapon:
        yield join_with_dots(
            "No damage" if weapon.damage == "0" else f"{weapon.damage} {weapon.damage_type}",
            f"Pen {weapon.penetration}",
            ", ".join(weapon.qualities),
        )
        if weapon.range or weapon.rate or profile.type not in WEAPON_ITEM_TYPES:
            yield join_with_dots(weapon.wielded, f"{weapon.range} m" if weapon.range else None, weapon.rate)
    if profile.fitting:
        yield from _format_component_stats(profile.fitting)
    secondary_stats = join_with_dots(
        f"Clip {weapon.clip}" if weapon and weapon.clip else None,
        f"Reload {weapon.reload}" if weapon and weapon.reload else None,
        f"{profile.bonus:+} {' and '.join(profile.uses) or 'on Tests made with it'}" if profile.bonus else None,
        f"Strength {profile.strength:+}" if profile.strength else None,
        _WEIGHT_FACTOR_LABELS.get(profile.weight_factor) if profile.kg is None else f"{profile.kg:g} kg",
    )
    if secondary_stats:
        yield secondary_stats


def _format_component_stats(stats: ComponentStats) -> Iterator[str]:
    yield join_with_dots(
        f"Makes {stats.output} Power" if stats.output else f"Power {stats.power}",
        f"Space {stats.space}",
        f"Morale {stats.morale:+}" if stats.morale else None,
    )
    if stats.damage:
        yield f"Strength {stats.strength} · Damage {stats.damage} · Crit {stats.crit} · Range {stats.range}"


def format_armour_points(armour: dict[Location, int]) -> str:
    """Format `armour`, grouping equal locations by area: "All 7" or "Body 6, Arms 3"."""
    points_by_area: dict[str, int] = {}
    for location, points in armour.items():
        uniform_areas = (
            area
            for area, area_locations in LOCATIONS_BY_AREA.items()
            if location in area_locations
            and {armour.get(area_location) for area_location in area_locations} == {points}
        )
        points_by_area[next(uniform_areas, location)] = points
    return ", ".join(f"{format_location(area)} {points}" for area, points in points_by_area.items())
