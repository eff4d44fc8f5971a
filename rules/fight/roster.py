"""Adds explorers and NPCs to a fight, and rolls their Initiative."""

from copy import deepcopy

from rules.characters.character import Character, Condition
from rules.characters.movement import Mobility
from rules.crew import Explorer
from rules.damage.conditions import add_condition
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.fight.context import Combatant, FightContext
from rules.fight.models import MAX_COMBATANTS, CombatantState, FightSide, FoeGroup
from rules.fight.tactics import equip_best_weapons
from rules.log_events import RollEvent
from rules.treasure.granted_abilities import update_item_abilities
from rules.worlds.mobility import compute_load

SPACING, RANK_COUNT = 2, 4  # a side stands in this many ranks, this many metres apart


def count_free_slots(ctx: FightContext) -> int:
    fight = ctx.fight
    return MAX_COMBATANTS - len(fight.combatants) - sum(group.count for group in fight.hidden_groups)


def _require_capacity(ctx: FightContext, count: int) -> None:
    if count > count_free_slots(ctx):
        raise UserError(f"A fight holds at most {MAX_COMBATANTS} combatants, counting the fallen.")


def _get_start_position(ctx: FightContext, side: FightSide, distance: int | None, rank: int) -> int:
    """Return a position `distance` metres from the nearest opponent, or with the allies if `distance` is None."""
    sign = 1 if side == "foes" else -1
    active = ctx.list_active()
    opponent_depths = [sign * other.state.position for other in active if other.state.side != side]
    ally_depths = [sign * other.state.position for other in active if other.state.side == side]
    if side == "explorers" and distance is None:
        front = min(ally_depths, default=0)
    else:
        front = max(opponent_depths, default=0) + (distance or ctx.fight.distance)
    return sign * (front + SPACING * (rank % RANK_COUNT))


def _add_combatant(ctx: FightContext, state: CombatantState, character: Character) -> Combatant:
    ctx.fight.combatants.append(state)
    combatant = ctx.combatants[state.number] = Combatant(state, character, ctx.game)
    if combatant.explorer:
        state.mobility = compute_load(ctx.game, combatant.explorer).mobility
    else:
        state.mobility = Mobility(gravity=ctx.fight.combatants[0].mobility.gravity)
    if combatant.has_ability("Hunting Frenzy"):
        add_condition(ctx.game, character, "frenzied")
    return combatant


def get_initiative_bonus(ctx: FightContext, combatant: Combatant) -> int:
    multiplier = combatant.character.profile.get_multiplier("Ag") + combatant.has_ability("Lightning Reflexes")
    bonuses = [combatant.state.mobility.adjust_agility_bonus(combatant.get_score("Ag") // 10 * multiplier)]
    bonuses += [combatant.get_bonus("Per")] * combatant.has_ability("Combat Sense")
    bonuses += [ally.get_bonus("Int") for ally in ctx.list_allies(combatant) if ally.has_ability("Combat Formation")]
    item_bonus = sum(profile.combat.get("initiative", 0) for _, profile in combatant.equipment)
    opposing_profiles = (profile for other in ctx.list_opponents(combatant) for _, profile in other.equipment)
    item_bonus += min((profile.combat.get("foe_initiative", 0) for profile in opposing_profiles), default=0)
    return max(bonuses) + item_bonus + 2 * sum(map(combatant.has_ability, ("Paranoia", "Weapon Master")))


def _roll_initiative(ctx: FightContext, members: list[Combatant]) -> None:
    leader = members[0]
    roll = ctx.game.dice.roll_formula("1d10", get_initiative_bonus(ctx, leader))
    if leader.explorer:
        ctx.game.log_events(RollEvent(what="Initiative", roll=roll, who=leader.explorer.id))
    else:
        ctx.game.log_events(RollEvent(what=f"{leader.name}: Initiative", roll=roll, secret=True))
    for member in members:
        member.state.initiative, member.state.initiative_die = roll.total, roll.faces[0]
    if ctx.fight.round:
        ctx.fight.queue = ctx.sort_by_initiative([*ctx.fight.queue, *(member.number for member in members)])
        for member in members:
            equip_best_weapons(ctx, member)


def add_explorers(ctx: FightContext, explorers: list[Explorer]) -> None:
    _require_capacity(ctx, len(explorers))
    added = []
    for explorer in explorers:
        if any(state.explorer == explorer.id for state in ctx.fight.combatants):
            raise UserError(f"{explorer.name} is already in this fight.")
        number = len(ctx.fight.combatants) + 1
        state = CombatantState(number=number, group=number, side="explorers", explorer=explorer.id)
        state.position = _get_start_position(ctx, "explorers", None, number - 1)
        state.reaction_order = "auto" if explorer.user_id is None else "ask"
        update_item_abilities(ctx.game, explorer)
        added.append(_add_combatant(ctx, state, explorer))
    for combatant in added:
        _roll_initiative(ctx, [combatant])


def _select_loadout(weapon_lines: list[str], member_index: int) -> list[str]:
    """Return one line from each run of alternatives, which start with "or". Members take them in rotation."""
    slots: list[list[str]] = []
    for line in weapon_lines:
        if line.startswith("or ") and slots:
            slots[-1].append(line.removeprefix("or "))
        else:
            slots.append([line])
    return [alternatives[member_index % len(alternatives)] for alternatives in slots]


def add_group(ctx: FightContext, group: FoeGroup, *, is_ambush: bool = False) -> None:
    """Add the NPCs of `group`, or keep the group aside if it is hidden."""
    _require_capacity(ctx, group.count)
    fight = ctx.fight
    if group.hidden:
        fight.hidden_groups.append(group)
        ctx.game.log_note(f"Hidden: {group.count} × {group.name}", secret=True)
        return
    stem = group.name[: MAX_NAME_LENGTH - 3]
    first_number, members = len(fight.combatants) + 1, []
    positions = [_get_start_position(ctx, group.side, group.distance, index) for index in range(group.count)]
    has_namesake = any(state.character and state.character.name.startswith(stem) for state in fight.combatants)
    for index, position in enumerate(positions):
        profile, number = deepcopy(group.profile), first_number + index
        profile.weapons = _select_loadout(profile.weapons, index)
        character = Character(name=f"{stem} {number}" if group.count > 1 or has_namesake else stem, profile=profile)
        if profile.has_ability("Incorporeal"):
            character.conditions.append(Condition(id="incorporeal"))
        state = CombatantState(number=number, group=first_number, side=group.side, character=character)
        state.minor, state.position, state.ambushing, state.reaction_order = group.minor, position, is_ambush, "auto"
        members.append(_add_combatant(ctx, state, character))
    if fight.round:
        verb = "Ambush" if is_ambush else "Joins the fight"
        ctx.game.log_note(f"{verb}: {group.count} × {group.name}")
        fight.last_casualty_round = fight.round
    _roll_initiative(ctx, members)


def reveal_group(ctx: FightContext, group_index: int) -> None:
    """Bring in the hidden group at `group_index`. Its targets are Unaware during its first turn."""
    group = ctx.fight.hidden_groups.pop(group_index)
    add_group(ctx, group.model_copy(update={"hidden": False}), is_ambush=True)
