"""The uses of Fate Points in a fight."""

from rules.crew import Role
from rules.damage.conditions import remove_condition
from rules.decisions import Choice, ChoiceOption
from rules.effects import deduct_fate_point
from rules.errors import UserError
from rules.fight.context import Combatant, FightContext, FightEffect
from rules.flows import Effect, Effects, Flow
from rules.game import Game

FATE_USE_LABELS = {
    "bonus": "+10 to the next attack",
    "heal": "Remove 1d5 damage",
    "end_stun": "End being Stunned",
    "initiative": "Count the Initiative die as 10",
}


class DefaultOutcome(Effect):
    """Effect that runs `then`, both when its option is selected and when its decision is skipped."""

    do: str = "fight.default"

    then: Effects = []

    def apply(self, game: Game, flow: Flow) -> Effects:
        return self.then

    def list_skip_effects(self, game: Game, flow: Flow) -> Effects:
        return self.then


class SpendFatePoint(FightEffect):
    """Effect that deducts a Fate Point and runs `then`, or runs `otherwise` if the point is missing or wasted."""

    do: str = "fight.fate"

    combatant: int
    then: Effects = []
    otherwise: Effects = []

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        explorer = combatant.explorer if (combatant := ctx.combatants.get(self.combatant)) else None
        return self.then if explorer and explorer.fate and deduct_fate_point(ctx.game, explorer) else self.otherwise


class EndStun(FightEffect):
    do: str = "fight.end_stun"

    combatant: int

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        remove_condition(ctx.game, ctx.combatants[self.combatant].character, "stunned")
        return []


class _StopFateOffers(FightEffect):
    do: str = "fight.stop_fate_offers"

    combatant: int

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        if combatant := ctx.combatants.get(self.combatant):
            combatant.state.offers_fate = False
        return []


def build_choice(combatant: Combatant, prompt: str, options: list[ChoiceOption]) -> Choice:
    """Return a choice for the player of `combatant`. An NPC's choice is the GM's, and secret."""
    if combatant.explorer and not combatant.is_npc:
        return Choice(prompt=prompt, by=Role.EXPLORER, only=[combatant.explorer.id], options=options)
    return Choice(prompt=prompt, by=Role.GM, secret=not combatant.explorer, options=options)


def offer_fate_point(
    ctx: FightContext, combatant: Combatant, prompt: str, label: str, spent: Effects, declined: Effects
) -> Effects:
    """Return the choice between `spent` and `declined`, or `declined` if no Fate Point is on offer."""
    explorer, state = combatant.explorer, combatant.state
    is_automatic = state.plays_automatically or (combatant is ctx.actor and ctx.fight.turn.is_automatic)
    if not (explorer and explorer.fate and state.offers_fate) or is_automatic or combatant.is_npc:
        return declined
    spend = SpendFatePoint(combatant=combatant.number, then=spent, otherwise=declined)
    options = [
        ChoiceOption(label="Keep Fate Point", then=[DefaultOutcome(then=declined)]),
        ChoiceOption(label=f"{label} for a Fate Point ({explorer.fate} left)", then=[spend]),
        ChoiceOption(label="Keep, and stop asking", then=[_StopFateOffers(combatant=combatant.number), *declined]),
    ]
    return [build_choice(combatant, prompt, options)]


def list_fate_uses(ctx: FightContext, combatant: Combatant) -> list[str]:
    """Return the keys of `FATE_USE_LABELS` that `combatant` can spend a Fate Point on now."""
    explorer, fight, state = combatant.explorer, ctx.fight, combatant.state
    if not (explorer and explorer.fate and combatant.is_active) or fight.outcome:
        return []
    is_available = {
        "bonus": combatant is ctx.actor and not fight.turn.has_fate_bonus,
        "heal": explorer.wounds > 0 and not explorer.critical_damage,
        "end_stun": combatant.has_condition("stunned"),
        "initiative": state.initiative_die < 10 and not state.has_acted,
    }
    return [use for use in FATE_USE_LABELS if is_available[use]]


def spend_fate_point(ctx: FightContext, combatant: Combatant, use: str) -> None:
    """Spend a Fate Point on `use`. Raises UserError unless `list_fate_uses` has it."""
    game, state, explorer = ctx.game, combatant.state, combatant.explorer
    if explorer is None or use not in list_fate_uses(ctx, combatant):
        raise UserError("A Fate Point cannot be spent on that now.")
    if not deduct_fate_point(game, explorer):
        return
    ctx.log_note(combatant, f"Fate Point: {FATE_USE_LABELS[use]}")
    if use == "bonus":
        ctx.fight.turn.has_fate_bonus = True
    elif use == "heal":
        roll = game.dice.roll_formula("1d5")
        after = max(0, explorer.wounds - roll.total)
        explorer.wounds = game.log_change("Wounds taken", explorer.wounds, after, roll, explorer_id=explorer.id)
    elif use == "end_stun":
        remove_condition(game, explorer, "stunned")
    else:
        state.initiative, state.initiative_die = state.initiative + 10 - state.initiative_die, 10
        ctx.fight.queue = ctx.sort_by_initiative(ctx.fight.queue)
