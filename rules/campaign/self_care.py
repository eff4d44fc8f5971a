"""What an explorer can do for themselves with a Fate Point or a talent."""

from enum import StrEnum

from rules.campaign.engine import run_scene
from rules.crew import Explorer
from rules.damage.conditions import add_condition, is_dead_or_dying, remove_condition
from rules.decisions import SkillCheck
from rules.effects import ChangeHarmTrack
from rules.errors import UserError
from rules.fate import spend_fate_point
from rules.flows import Scene
from rules.game import Game
from rules.health.tracks import change_track


class SelfCare(StrEnum):
    """The values are control arguments, so they never change."""

    HEAL = "heal"
    END_STUN = "end_stun"
    PURE_FAITH = "pure_faith"
    MEDITATE = "meditate"


def list_self_care(explorer: Explorer) -> list[SelfCare]:
    """Return what would help `explorer` now."""
    has_fate, profile = explorer.fate > 0, explorer.profile
    is_fatigue_blocked = any("fatigue" in condition.row.blocks_recovery for condition in explorer.conditions)
    availability = {
        SelfCare.HEAL: has_fate and explorer.wounds and not explorer.critical_damage,
        SelfCare.END_STUN: has_fate and explorer.find_condition("stunned"),
        SelfCare.PURE_FAITH: has_fate
        and profile.has_ability("Pure Faith")
        and not explorer.find_condition("pure_faith"),
        SelfCare.MEDITATE: explorer.fatigue
        and explorer.can_act
        and profile.has_ability("Meditation")
        and not is_fatigue_blocked,
    }
    return [] if is_dead_or_dying(explorer) else [care for care, is_available in availability.items() if is_available]


def apply_self_care(game: Game, explorer: Explorer, care: SelfCare) -> Scene | None:
    """Apply `care`, and return the scene of its test if it has one. Raises UserError if it would not help."""
    if care not in list_self_care(explorer):
        raise UserError(f"That cannot help {explorer.name} now.")
    if care is SelfCare.MEDITATE:
        check = SkillCheck(
            prompt="Meditate for 10 minutes to remove 1 Fatigue",
            only=[explorer.id],
            skills=["Willpower"],
            passed=[ChangeHarmTrack(who=explorer.id, track="fatigue", lose=1, why="Meditation")],
        )
        return run_scene(game, "Meditation", check)
    if not spend_fate_point(game, explorer):
        return None
    if care is SelfCare.HEAL:
        roll = game.dice.roll_formula("1d5")
        change_track(game, explorer, "wounds", -roll.total, roll, reason="a Fate Point")
    elif care is SelfCare.END_STUN:
        remove_condition(game, explorer, "stunned")
    else:
        add_condition(game, explorer, "pure_faith")
    return None
