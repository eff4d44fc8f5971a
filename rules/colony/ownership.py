"""The dynasty's share of a colony: renegotiation, sale and leaving a contract (pages 100-102)."""

from rules.colony import changes, construction
from rules.colony.models import Colony, ColonyContract, ColonyEffect, ColonyStage
from rules.colony.profile import compute_contract_share, compute_income, compute_profile, divide_rounding_up
from rules.decisions import SkillCheck
from rules.endeavours.models import Endeavour
from rules.endeavours.standing import GainStanding
from rules.errors import UserError
from rules.flows import Flow
from rules.game import Game
from rules.log_events import HeadlineEvent

RENEGOTIATION_DIFFICULTY = -20


def get_current_income(colony: Colony) -> int:
    return compute_income(colony, compute_profile(colony).value)


def start_renegotiation(game: Game, colony: Colony) -> SkillCheck:
    """Return the Commerce Test for a larger share. Run it in its own scene, so it blocks no cycle."""
    changes.require_running(colony)
    contract, value = _require_contract(colony), compute_profile(colony).value
    if compute_contract_share(colony, value) >= divide_rounding_up(value, 2):
        raise UserError(
            f"The terms already give half of its value of {value}, which is the most. Try when it has grown."
        )
    if contract.talks_in == colony.cycles and not game.is_gm:
        raise UserError(f"There have been talks with {contract.backer} this cycle. Wait for the next, or ask a GM.")
    contract.talks_in = colony.cycles
    game.log_note(f"Talks open with {contract.backer} over {colony.name}")
    prompt = f"Win a larger share of {colony.name}"
    return SkillCheck(
        prompt=prompt,
        skills=["Commerce"],
        difficulty=RENEGOTIATION_DIFFICULTY,
        passed=[ImproveContractShare(colony=colony.id)],
    )


class ImproveContractShare(ColonyEffect):
    do: str = "colony.better_terms"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if colony.contract and flow.last:
            value = compute_profile(colony).value
            before = compute_contract_share(colony, value)
            colony.contract.won += min(1 + flow.last.degrees, divide_rounding_up(value, 2) - before)
            game.log_change(f"The dynasty's share of {value}", before, compute_contract_share(colony, value))
            changes.finalize_change(game, colony)


def buy_out_contract(game: Game, colony: Colony) -> None:
    backer = _require_contract(colony).backer
    summary = f"The dynasty parts with {backer} on good terms, and forfeits the {colony.invested} that it invested."
    game.log_events(
        HeadlineEvent(title=f"Bought out of {colony.name}", summary=summary, source="Stars of Inequity p. 101")
    )
    close_colony(game, colony, "bought_out")


def compute_plunder(colony: Colony) -> int:
    """Return the Profit Factor gained by absconding: the greater of the investment and the income."""
    return max(colony.invested, get_current_income(colony))


def abscond_from_contract(game: Game, colony: Colony) -> GainStanding:
    """Plunder and close `colony`, and return the effect that makes its backer a Rival."""
    backer = _require_contract(colony).backer
    game.log_events(HeadlineEvent(title=f"The coffers of {colony.name} are emptied", source="Stars of Inequity p. 101"))
    changes.add_profit_factor(game, compute_plunder(colony), "plunder")
    close_colony(game, colony, "plundered")
    return GainStanding(bond="rival", faction=backer)


def sell_stake(game: Game, colony: Colony, points: int) -> None:
    """Burn `points` of `colony`'s income, permanently giving up that fraction of the colony."""
    changes.require_dynasty_owned(colony)
    value = compute_profile(colony).value
    current_income = compute_income(colony, value)
    if not min(1, current_income) <= points <= current_income:
        raise UserError(
            f"{colony.name} pays {current_income} Profit Factor, "
            f"so give up from {min(1, current_income)} to {current_income}."
        )
    game.log_events(HeadlineEvent(title=f"{'' if points == current_income else 'A stake in '}{colony.name} is sold"))
    # Negative wealth is a loss that was already deducted, so the sale cancels it first.
    changes.add_profit_factor(game, min(points, max(0, -game.dynasty.wealth)), "a debt is settled")
    if points == current_income:
        close_colony(game, colony, "sold")
    else:
        colony.stake = current_income - points, compute_contract_share(colony, value)
        changes.finalize_change(game, colony)


def mark_colony_lost(game: Game, colony: Colony) -> None:
    """Close `colony` as destroyed or captured, by GM ruling."""
    game.log_events(HeadlineEvent(title=f"{colony.name} is lost"))
    close_colony(game, colony, "lost")


def close_colony(game: Game, colony: Colony, stage: ColonyStage) -> None:
    """Move `colony` to the final `stage`, remove its holding and cancel its Endeavours and effects."""
    for endeavour in game.entities.find_all(Endeavour, parent=colony.id, open=True):
        construction.cancel_endeavour(game, endeavour.id)
    colony.clear_pending()
    colony.stage, colony.endeavour, colony.paused, colony.harvest = stage, "", False, None
    changes.finalize_change(game, colony)


def _require_contract(colony: Colony) -> ColonyContract:
    changes.require_dynasty_owned(colony)
    if not colony.contract:
        raise UserError(f"{colony.name} was not founded by contract, so it has no backer.")
    return colony.contract
