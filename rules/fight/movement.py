"""Speed, position on the line, and engagement in melee."""

from rules.characters.movement import compute_half_move, parse_size_step
from rules.damage.injuries import has_halved_movement
from rules.fight.context import Combatant, FightContext

MIN_CHARGE_DISTANCE, DIVE_METRES_PER_AGILITY_BONUS = 4, 50


def get_size_step(combatant: Combatant) -> int:
    return parse_size_step(combatant.character.profile)


def get_half_move(combatant: Combatant) -> int:
    """Return the metres of a Half Move. A Full Move is twice that, a Charge 3 times and a Run 6 times."""
    profile = combatant.character.profile
    metres = compute_half_move(profile, combatant.get_score("Ag"), combatant.state.mobility)
    metres = max(
        metres, int(not profile.movement), *(profile.get_rating(trait, default=0) for trait in ("Flyer", "Hoverer"))
    )
    return -(-metres // 2) if has_halved_movement(combatant.character) else metres


def get_charge_distance(combatant: Combatant) -> int:
    """Return the metres of a Charge. A Doom Diver is assumed to have the height for its dive."""
    dive_distance = DIVE_METRES_PER_AGILITY_BONUS * combatant.get_bonus("Ag") * combatant.has_ability("Doom Diver")
    return max(3 * get_half_move(combatant), dive_distance)


def engage_combatants(first: Combatant, second: Combatant) -> None:
    if second.number not in first.state.engaged_with:
        first.state.engaged_with.append(second.number)
        second.state.engaged_with.append(first.number)


def leave_melee(ctx: FightContext, combatant: Combatant) -> None:
    """End every engagement and grapple of `combatant`."""
    for state in ctx.fight.combatants:
        if combatant.number in state.engaged_with:
            state.engaged_with.remove(combatant.number)
        if state.holding == combatant.number:
            state.holding = 0
    combatant.state.engaged_with, combatant.state.holding = [], 0


def set_position(ctx: FightContext, combatant: Combatant, position: int, *, keeps_cover: bool = False) -> None:
    """Move `combatant`, which ends its engagements, bracing and cover."""
    leave_melee(ctx, combatant)
    state = combatant.state
    state.has_moved = True
    state.position, state.braced, state.high_ground = position, False, False
    state.cover = max(state.cover, ctx.fight.cover_points) if keeps_cover else 0


def get_direction(combatant: Combatant, target: Combatant) -> int:
    """Return 1 or -1, the direction from `combatant` to `target`."""
    offset = target.state.position - combatant.state.position
    return 1 if offset > 0 or (offset == 0 and combatant.state.side == "explorers") else -1


def move_towards(
    ctx: FightContext, combatant: Combatant, target: Combatant, metres: int, *, keeps_cover: bool = False
) -> int:
    """Move up to `metres`, stopping 1 m from `target`, and return the distance moved. An opponent is engaged."""
    moved = min(metres, max(0, combatant.get_distance(target) - 1))
    position = combatant.state.position + moved * get_direction(combatant, target)
    set_position(ctx, combatant, position, keeps_cover=keeps_cover)
    if combatant.get_distance(target) <= 1 and target.state.side != combatant.state.side:
        engage_combatants(combatant, target)
    return moved


def move_away(ctx: FightContext, combatant: Combatant, metres: int) -> None:
    """Move `metres` away from the nearest opponent."""
    opponents = ctx.list_opponents(combatant)
    direction = get_direction(combatant, opponents[0]) if opponents else 1
    set_position(ctx, combatant, combatant.state.position - metres * direction)
