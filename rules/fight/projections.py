"""What a viewer may see of a fight. Players see how hurt a foe is, never its numbers."""

from dataclasses import dataclass

from rules.fight.context import Combatant, FightContext
from rules.fight.models import FightSide

HEALTH_LABELS = ("unhurt", "hurt", "badly hurt", "critically hurt")
_STANCE_LABELS = {"all_out": "all out", "guarded": "guarded", "defensive": "defensive", "running": "running"}
_LASTING_CONDITION_PREFIXES = ("trauma_", "disorder_", "malignancy_", "mutation_", "bed_rest")


@dataclass(frozen=True, slots=True)
class CombatantProjection:
    number: int
    group: int
    name: str
    side: FightSide
    is_explorer: bool
    initiative: int | None  # None for an NPC, whose total would reveal its Agility
    position: int
    has_cover: bool
    engaged_with: tuple[int, ...]
    health_level: int  # an index of HEALTH_LABELS
    health: str  # numbers for an explorer or the GM, and a word otherwise
    states: tuple[str, ...]
    exit_label: str  # why it is out of the fight; "" while it is in
    is_acting: bool


def get_health_level(combatant: Combatant) -> int:
    character = combatant.character
    if character.critical_damage:
        return 3
    return 2 if 0 < character.profile.wounds < 2 * character.wounds else int(character.wounds > 0)


def project_combatant(ctx: FightContext, combatant: Combatant, *, secrets: bool = False) -> CombatantProjection:
    state, character, health_level = combatant.state, combatant.character, get_health_level(combatant)
    health = HEALTH_LABELS[health_level]
    if (combatant.explorer or secrets) and character.profile.wounds:
        health = f"{max(0, character.profile.wounds - character.wounds)}/{character.profile.wounds} Wounds"
        health += f", {character.critical_damage} Critical" * bool(character.critical_damage)
    elif combatant.explorer and character.wounds:
        health = f"{character.wounds} damage"
    conditions = [old for old in character.conditions if not old.id.startswith(_LASTING_CONDITION_PREFIXES)]
    flags = {
        f"cover {state.cover}": state.cover,
        "surprised": state.surprised,
        "aiming": state.aim_bonus,
        "overwatch": state.overwatch_weapon,
        "delaying": state.has_delayed_action,
        "grappling": ctx.is_grappling(combatant),
        "higher ground": state.high_ground,
        "fatigued": character.fatigue,
        _STANCE_LABELS.get(state.stance, ""): state.stance in _STANCE_LABELS,
    }
    states = [*(condition.row.name for condition in conditions), *(label for label, value in flags.items() if value)]
    exit_label = ""
    if state.is_down if ctx.fight.outcome else not combatant.is_active:
        down_names = (condition.row.name.lower() for condition in conditions if condition.row.incapacitates)
        exit_label = state.exit_reason or next(down_names, "down")
    return CombatantProjection(
        number=state.number,
        group=state.group,
        name=combatant.name,
        side=state.side,
        is_explorer=combatant.explorer is not None,
        initiative=state.initiative if combatant.explorer or secrets else None,
        position=state.position,
        has_cover=state.cover > 0,
        engaged_with=tuple(other.number for other in ctx.list_engaged(combatant)),
        health_level=health_level,
        health=health,
        states=tuple(dict.fromkeys(states)),
        exit_label=exit_label,
        is_acting=state.number == ctx.fight.turn.actor,
    )


def project_combatants(ctx: FightContext, *, secrets: bool = False) -> list[CombatantProjection]:
    """Return the combatants in Initiative order, without those that the GM removed."""
    combatants = (ctx.combatants[number] for number in ctx.sort_by_initiative(ctx.combatants))
    return [
        project_combatant(ctx, combatant, secrets=secrets)
        for combatant in combatants
        if combatant.state.exit_reason != "removed"
    ]
