"""The yearly spread of the Orks in the flagship's system (Stars of Inequity, page 46)."""

from collections.abc import Iterable

from rules.campaign.data_loss import release_references
from rules.flows import Effect
from rules.game import Game
from rules.models import DAYS_IN_YEAR
from rules.worlds.editor import finalize_edit
from rules.worlds.inhabitants import MAX_DEPLETION_YEARS, continue_ork_depletion
from rules.worlds.models import ROCKY_KINDS
from rules.worlds.surroundings import find_current_system


def advance_ork_depletion(game: Game, days: int) -> Iterable[Effect]:
    """Apply each whole year since the last depletion of the Ork worlds in the flagship's system.

    Other systems catch up when the ship next spends a day in them, so the cost is independent of campaign size.
    `depletion_day` advances with or without Orks, because players see a change as an edit of the system's post.
    """
    if not (system := find_current_system(game)):
        return ()
    if system.depletion_day is None:
        system.depletion_day = max(0, game.calendar.day - days)
    elapsed_years = max(0, game.calendar.day - system.depletion_day) // DAYS_IN_YEAR
    system.depletion_day += elapsed_years * DAYS_IN_YEAR
    depleted_names = []
    for world in system.list_all_places():
        orks = world.inhabitants
        if not (orks and orks.species == "orks" and world.kind in ROCKY_KINDS) or orks.is_contained:
            continue
        if (total_years := min(orks.depletion_years + elapsed_years, MAX_DEPLETION_YEARS)) > orks.depletion_years:
            continue_ork_depletion(game.dice, world, orks, total_years)
            depleted_names.append(world.name)
            game.checkpoint()
    if depleted_names:
        finalize_edit(game, system, f"The Orks have stripped more of {', '.join(depleted_names)}")
        for loss in release_references(game, system):
            game.log_note(loss, secret=True)
    return ()
