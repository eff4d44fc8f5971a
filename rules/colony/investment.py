"""Spending Profit Factor on a colony's next growth roll."""

from rules.colony import changes
from rules.colony.models import MAX_COLONY_SIZE, Colony
from rules.errors import UserError
from rules.game import Game

GUARANTEED_GROWTH_BONUS = 7  # with this bonus, a roll of 1 still increases Size


def invest_in_growth(game: Game, colony: Colony, points: int) -> None:
    """Permanently spend `points` Profit Factor to add `points` to the next growth roll."""
    changes.require_running(colony)
    if colony.size == MAX_COLONY_SIZE and colony.growth_bonus + points > 2:
        raise UserError("A Hive cannot grow, and a bonus of +2 already keeps it from shrinking.")
    if not 1 <= points <= (max_points := GUARANTEED_GROWTH_BONUS - colony.growth_bonus):
        hint = f"Invest from 1 to {max_points}." if max_points > 0 else "There is no need to invest more."
        raise UserError(
            f"A bonus of +{GUARANTEED_GROWTH_BONUS} makes growth certain, and it has +{colony.growth_bonus}. {hint}"
        )
    changes.spend_profit_factor(game, points, f"investing in {colony.name}")
    colony.growth_bonus = game.log_change("Next growth roll's bonus", colony.growth_bonus, colony.growth_bonus + points)
