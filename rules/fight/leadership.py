"""Exceptional Leader in a fight: once a round, +10 to an ally's next attack."""

from rules.assistance import EXCEPTIONAL_LEADER, LEADERSHIP_BONUS
from rules.errors import UserError
from rules.fight.context import Combatant, FightContext


def list_followers(ctx: FightContext, leader: Combatant) -> list[Combatant]:
    """Return the allies to whom `leader` can grant the bonus now."""
    has_ability = any(row.name == EXCEPTIONAL_LEADER for _, row in leader.character.list_abilities())
    if not (has_ability and leader.can_act) or EXCEPTIONAL_LEADER in leader.state.used_this_round:
        return []
    return [ally for ally in ctx.list_allies(leader) if not ally.state.has_leadership_bonus]


def grant_leadership_bonus(ctx: FightContext, leader: Combatant, ally: Combatant) -> None:
    """Raises UserError unless `list_followers` has `ally`."""
    if ally not in list_followers(ctx, leader):
        raise UserError(f"{EXCEPTIONAL_LEADER} helps one ally a round, and cannot help {ally.name} now.")
    leader.state.used_this_round.append(EXCEPTIONAL_LEADER)
    ally.state.has_leadership_bonus = True
    ctx.log_note(ally, f"{EXCEPTIONAL_LEADER}: {LEADERSHIP_BONUS:+} to the next attack")
