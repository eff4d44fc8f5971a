"""What the defeated foes leave behind."""

from collections import Counter

from rules.characters.weapons import parse_weapon_line
from rules.dice import add_constant
from rules.entity import ENTITY_TYPES
from rules.errors import UserError
from rules.fight import weapons
from rules.fight.context import FightContext
from rules.flows import Flow
from rules.treasure import inventory
from rules.treasure.armoury import add_named_item, find_armoury_entry
from rules.treasure.models import HOLD_ID

MAX_LOOT_LINES = 30


def list_loot_lines(ctx: FightContext) -> list[str]:
    """Return the intact weapons and the gear of the fallen and surrendered foes, as lines for `add_named_item`."""
    counts = Counter[str]()
    for foe in ctx.combatants.values():
        if foe.state.side != "foes" or foe.is_active or foe.state.exit_reason in {"fled", "removed"}:
            continue
        for weapon in weapons.list_weapons(ctx, foe):
            parsed = parse_weapon_line(foe.character.profile.weapons[int(weapon.key)]) if weapon.hand_count else None
            if parsed is None or weapon.name == "Unarmed":
                continue
            if find_armoury_entry(weapon.name):
                counts[weapon.name] += 1
                continue
            profile = parsed[1]
            damage = add_constant(profile.damage, -foe.get_bonus("S") * profile.is_melee)
            fields = [weapon.weapon_class, f"{profile.range}m" if profile.range else "", profile.rate]
            fields += [f"{damage} {profile.damage_type}", f"Pen {profile.penetration}"]
            fields += [f"Clip {profile.clip}" if profile.clip else "", profile.reload and f"Reload {profile.reload}"]
            counts[f"{weapon.name} ({'; '.join(filter(None, [*fields, ', '.join(profile.qualities)]))})"] += 1
        counts.update(foe.character.profile.gear)
    return [line if count == 1 else f"{count} × {line}" for line, count in counts.items()][:MAX_LOOT_LINES]


def take_loot(ctx: FightContext, lines: list[str]) -> None:
    """Add an item for each of `lines` to the hold. A fight is looted once."""
    if ctx.fight.is_looted or not ctx.fight.outcome:
        raise UserError("Loot is taken once, after the fight.")
    if len(lines) > MAX_LOOT_LINES:
        raise UserError(f"List at most {MAX_LOOT_LINES} items.")
    ctx.fight.is_looted, first_event_index = True, len(ctx.game.events)
    for line in lines:
        item = add_named_item(ctx.game, HOLD_ID, line)
        ctx.game.log_note(f"Loot in the hold: {inventory.format_name_and_quantity(item)}")
    key = ctx.fight.origin
    if key and isinstance(origin := ctx.game.entities.get(ENTITY_TYPES[key[0]], key[1]), Flow):
        origin.recent = [*origin.recent, *ctx.game.events[first_event_index:]][-origin.max_recent_events :]
