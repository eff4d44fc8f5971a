"""Harvesting a world's deposits (pages 28-31 and 104), and a colony's standing orders."""

from rules.colony import changes
from rules.colony.models import Colony, ColonyEffect, HarvestOrder, HarvestPolicy
from rules.colony.profile import compute_profile, divide_rounding_up
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.worlds import deposits
from rules.worlds.models import Deposit
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity
from rules.worlds.tree import find_node
from rules.worlds.visibility import reveal_node

LARGE_COLONY_SIZE, CYCLES_PER_YEAR = 5, 4
CONSERVATION_DICE, REINVESTMENT_DICE, COMPLACENCY_LOSS_DICE = "1d10", "1d5", "1d5"
POLICY_LABELS: dict[HarvestPolicy, str] = {
    "ask": "ask each cycle",
    "reinvest": "always reinvest",
    "profit": "always take the profit",
}


def get_harvest_profit(colony: Colony) -> int:
    return 2 if colony.size >= LARGE_COLONY_SIZE else 1


def get_yearly_depletion(colony: Colony) -> int | str:
    return deposits.get_depletion_amount("large-colony" if colony.size >= LARGE_COLONY_SIZE else "small-colony")


def find_harvested_deposit(game: Game, colony: Colony) -> tuple[PlaceLocation, Deposit] | None:
    """Return the world and deposit that `colony` harvests, or None if either does not exist."""
    location = resolve_ref(game, colony.world) if colony.harvest else None
    deposit = location.place.find_deposit(colony.harvest.deposit) if location and colony.harvest else None
    return (location, deposit) if location and deposit else None


def list_harvestable_deposits(game: Game, colony: Colony) -> list[Deposit]:
    """Return the unexhausted deposits on `colony`'s world that the current user may see."""
    location = resolve_ref(game, colony.world)
    candidates = location.place.list_all_deposits() if location and (game.is_gm or location.place.revealed) else []
    return [deposit for deposit in candidates if deposit.abundance and (game.is_gm or deposit.revealed)]


def reveal_world_part(game: Game, location: PlaceLocation, part_id: str) -> None:
    """Reveal the world or deposit `part_id` to players, as settling or harvesting it requires."""
    node = find_node(location.entity, part_id)
    if node and not node.is_revealed:
        reveal_node(node)
        save_world_entity(game, location.entity)


def set_harvest(game: Game, colony: Colony, deposit_id: str, *, conservative: bool = False) -> None:
    """Make `colony` harvest the deposit `deposit_id`, or stop harvesting if it is empty."""
    changes.require_running(colony)
    deposit = next(
        (candidate for candidate in list_harvestable_deposits(game, colony) if candidate.id == deposit_id), None
    )
    if deposit_id and not deposit:
        raise UserError("That deposit is exhausted or gone. Choose another.")
    if conservative and deposit and deposit.category != "organic":
        raise UserError("Only an Organic Compound grows back, so only that can be harvested conservatively.")
    new_harvest = (
        HarvestOrder(deposit=deposit.id, category=deposit.category, conservative=conservative) if deposit else None
    )
    if new_harvest == colony.harvest:
        return
    if deposit and (location := resolve_ref(game, colony.world)):
        reveal_world_part(game, location, deposit.id)
        game.log_note(f"{colony.name} harvests {deposits.get_known_name(deposit)}{', conservatively' * conservative}")
    else:
        game.log_note(f"{colony.name} stops harvesting")
    with changes.log_total_changes(game, colony, "harvest"):
        colony.harvest = new_harvest
    changes.finalize_change(game, colony)


def set_policy(game: Game, colony: Colony, policy: HarvestPolicy) -> None:
    if policy != colony.policy:
        colony.policy = policy
        game.log_note(f"Standing order for the harvest: {POLICY_LABELS[policy]}")


def set_penance(game: Game, colony: Colony, *, penance: bool) -> None:
    changes.require_dynasty_owned(colony)
    if not colony.row.penitent:
        raise UserError("Only an Ecclesiastical colony can take a loss of Order on Piety.")
    colony.penance = penance
    game.log_note(f"Losses of Order fall on {'Piety, while that stays above 0' if penance else 'Order'}")


def run_harvest(game: Game, colony: Colony) -> Choice | None:
    """Run one cycle's harvest. Return the choice of what to do with it if `colony.policy` is "ask"."""
    harvest_order, source = colony.harvest, find_harvested_deposit(game, colony)
    if not harvest_order:
        return None
    if not source or not source[1].abundance:
        _end_harvest(game, colony)
        return None
    location, deposit = source
    roll = game.dice.roll_formula(get_yearly_depletion(colony))
    conserved = game.dice.roll_total(CONSERVATION_DICE) if harvest_order.conservative else 0
    depletion = divide_rounding_up(max(0, roll.total - conserved), CYCLES_PER_YEAR)
    conserved_text = f"less {CONSERVATION_DICE} = {conserved} conserved, " if conserved else ""
    game.log_events(
        RollEvent(what="Abundance used in a year", roll=roll, result=f"{conserved_text}{depletion} for these 90 days")
    )
    deposits.decrease_abundance(game, location, deposit, depletion, reason=colony.name)
    if deposits.get_resource_row(deposit).ill_omened and _apply_ill_omened_losses(game, colony):
        return None
    if not deposit.abundance:
        _end_harvest(game, colony)
    if colony.policy == "ask":
        return _build_harvest_choice(game, colony)
    if colony.policy == "reinvest":
        _reinvest_harvest(game, colony)
    else:
        _take_profit(game, colony, get_harvest_profit(colony), reduce_complacency=True)
    return None


def _end_harvest(game: Game, colony: Colony) -> None:
    game.log_note(f"{colony.name} has nothing left to harvest")
    with changes.log_total_changes(game, colony, "the harvest ends"):
        colony.harvest = None


def _apply_ill_omened_losses(game: Game, colony: Colony) -> bool:
    """Apply the losses from ill-omened ruins, and return whether the colony fell into madness."""
    reduced_traits = [
        changes.apply_trait_loss(game, colony, trait, game.dice.roll_formula(1), "the ruins")
        for trait in ("complacency", "order")
    ]
    totals = compute_profile(colony).totals
    if all(totals[trait] for trait in reduced_traits):
        return False
    game.log_events(
        HeadlineEvent(title=f"{colony.name} falls into madness and slaughter", source="Stars of Inequity p. 31")
    )
    with changes.log_total_changes(game, colony, "madness"):
        colony.harvest = None
        changes.set_totals(colony, {"complacency": 0, "order": 0})
    return True


def _reinvest_harvest(game: Game, colony: Colony) -> None:
    roll = game.dice.roll_formula(REINVESTMENT_DICE)
    bonus = colony.growth_bonus
    colony.growth_bonus = game.log_change(
        "Next growth roll's bonus", bonus, bonus + roll.total, roll, reason="reinvested"
    )


def _take_profit(game: Game, colony: Colony, amount: int, *, reduce_complacency: bool) -> None:
    changes.add_profit_factor(game, amount, f"the harvest of {colony.name}")
    if reduce_complacency:
        changes.apply_trait_loss(
            game, colony, "complacency", game.dice.roll_formula(COMPLACENCY_LOSS_DICE), "the profit is shipped away"
        )


def _build_harvest_choice(game: Game, colony: Colony) -> Choice:
    amount, date = get_harvest_profit(colony), game.calendar.format_date(colony.due)
    reinvest, profit = ReinvestHarvest(colony=colony.id), TakeHarvestProfit(colony=colony.id, amount=amount)
    persuasion_check = SkillCheck(
        prompt=f"Persuade the people of {colony.name} to give up the profit",
        skills=["Charm", "Command", "Deceive"],
        then=[TakeHarvestProfit(colony=colony.id, amount=amount, talked=True)],
    )
    return Choice(
        prompt=f"The harvest of {date} is in. Reinvest it, or take the profit?",
        options=[
            ChoiceOption(label="Reinvest", detail=f"+{REINVESTMENT_DICE} to the next growth roll", then=[reinvest]),
            ChoiceOption(
                label="Take profit",
                detail=f"Profit Factor +{amount}, Complacency -{COMPLACENCY_LOSS_DICE}",
                then=[profit],
            ),
            ChoiceOption(
                label="Take it in person",
                detail="If you are there, take the profit; passing a test avoids the loss of Complacency",
                then=[persuasion_check],
            ),
            ChoiceOption(
                label="Always reinvest", then=[SetHarvestPolicy(colony=colony.id, policy="reinvest"), reinvest]
            ),
            ChoiceOption(
                label="Always take profit", then=[SetHarvestPolicy(colony=colony.id, policy="profit"), profit]
            ),
        ],
    )


class SetHarvestPolicy(ColonyEffect):
    do: str = "colony.policy"

    policy: HarvestPolicy

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        set_policy(game, colony, self.policy)


class ReinvestHarvest(ColonyEffect):
    do: str = "colony.reinvest"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        _reinvest_harvest(game, colony)


class TakeHarvestProfit(ColonyEffect):
    do: str = "colony.take_profit"

    amount: int
    talked: bool = False  # follows a persuasion test; passing it avoids the Complacency loss

    def list_skip_effects(self, game: Game, flow: Flow) -> list[ColonyEffect]:
        """Take the profit that was already chosen, if only its persuasion test is skipped."""
        return [self.model_copy(update={"talked": False})] if self.talked else []

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        _take_profit(game, colony, self.amount, reduce_complacency=not (self.talked and flow.passed))
        changes.finalize_change(game, colony)
