"""The GM's direct changes to a fight. Each is followed by `ContinueFight`."""

from rules.characters.profile import Profile
from rules.damage.conditions import add_condition, apply_lethal_result, remove_condition
from rules.damage.reporting import log_character_change
from rules.errors import UserError
from rules.fight.context import Combatant, FightContext
from rules.fight.movement import engage_combatants, leave_melee
from rules.fight.tactics import equip_best_weapons

STATUS_LABELS = {
    "defeat": "Defeated: dead, or dying if an explorer",
    "fled": "Has fled",
    "surrendered": "Surrenders",
    "removed": "Remove from the fight",
    "restore": "Back in the fight",
    "minor": "Switch between minor and major",
    "ask": "Switch between asking and rolling its Reactions",
    "surprised": "Switch Surprised",
    "high_ground": "Switch higher ground",
    "flee": "Switch fleeing in automatic turns",
}
EDITABLE_CONDITION_IDS = (
    "stunned",
    "prone",
    "pinned",
    "on_fire",
    "blood_loss",
    "snared",
    "unconscious",
    "blinded",
    "frenzied",
)


def set_combatant_numbers(
    ctx: FightContext, combatant: Combatant, *, damage: int, fatigue: int, position: int, cover: int, initiative: int
) -> None:
    game, state, character = ctx.game, combatant.state, combatant.character
    character.wounds = log_character_change(game, character, "Wounds taken", character.wounds, damage, reason="GM")
    character.fatigue = log_character_change(game, character, "Fatigue", character.fatigue, fatigue, reason="GM")
    state.cover = log_character_change(game, character, "Cover", state.cover, cover, reason="GM")
    state.initiative = log_character_change(game, character, "Initiative", state.initiative, initiative, reason="GM")
    ctx.fight.queue = ctx.sort_by_initiative(ctx.fight.queue)
    if position != state.position:
        ctx.log_note(combatant, f"Moved {abs(position - state.position)} m by the GM")
        leave_melee(ctx, combatant)
        state.position = position
        for opponent in ctx.list_opponents(combatant)[:1]:
            if combatant.is_active and combatant.get_distance(opponent) <= 1:
                engage_combatants(combatant, opponent)


def set_npc_profile(ctx: FightContext, combatant: Combatant, profile: Profile) -> None:
    """Replace the stat block of an NPC. Raises UserError for an explorer."""
    if combatant.explorer:
        raise UserError("An explorer's numbers are changed on the sheet.")
    has_new_weapons = profile.weapons != combatant.character.profile.weapons
    combatant.character.profile = profile
    if has_new_weapons:
        combatant.state.held_weapons, combatant.state.weapon_states = [], {}
        fresh_ctx = FightContext(ctx.game, ctx.fight)
        equip_best_weapons(fresh_ctx, fresh_ctx.combatants[combatant.number])
    ctx.log_note(combatant, "Stat block changed", secret=True)


def toggle_condition(ctx: FightContext, combatant: Combatant, condition_id: str) -> None:
    if condition_id not in EDITABLE_CONDITION_IDS:
        raise UserError("That condition cannot be changed here.")
    if not remove_condition(ctx.game, combatant.character, condition_id):
        add_condition(ctx.game, combatant.character, condition_id, rounds=1 if condition_id == "stunned" else None)


def apply_status(ctx: FightContext, combatant: Combatant, status: str) -> None:
    """Apply the change that `status`, a key of STATUS_LABELS, names."""
    state = combatant.state
    match status:
        case "defeat":
            apply_lethal_result(ctx.game, combatant.character)
        case "fled" | "surrendered" | "removed":
            state.exit_reason = status
            ctx.log_note(combatant, f"Out of the fight: {status}")
        case "restore":
            state.exit_reason, state.is_fleeing = "", False
            for condition_id in ("unconscious",) if combatant.explorer else ("dead", "unconscious"):
                remove_condition(ctx.game, combatant.character, condition_id)
            ctx.log_note(combatant, "Back in the fight")
        case "minor":
            state.minor = not (state.minor or combatant.explorer)
        case "ask":
            state.reaction_order = "auto" if state.reaction_order == "ask" else "ask"
        case "surprised":
            state.surprised = not state.surprised
        case "high_ground":
            state.high_ground = not state.high_ground
        case "flee":
            state.is_fleeing = not state.is_fleeing
        case _:
            raise UserError("That change is not available.")
