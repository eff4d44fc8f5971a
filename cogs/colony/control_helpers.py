"""Helpers shared by the colony control handlers."""

from bot.core.context import Context, Response
from bot.decisions import run_and_respond
from rules.campaign.engine import run_effects
from rules.colony import changes
from rules.colony.cycle import ReviewColony
from rules.colony.models import Colony
from rules.endeavours.models import Endeavour
from rules.flows import Effect
from rules.game import Game


def run_colony_effects(game: Game, colony: Colony, *effects: Effect) -> None:
    """Run `effects` in `colony`'s flow and append all of the action's log events to `colony.recent`."""
    changes.hide_rival_events(game, colony)
    run_effects(game, colony, *effects, ReviewColony(colony=colony.id), first_event_index=0)


def run_colony_and_respond(ctx: Context, colony: Colony, *effects: Effect) -> Response:
    """Like `run_colony_effects`, but also returns the response to the control."""
    changes.hide_rival_events(ctx.game, colony)
    return run_and_respond(ctx, colony, *effects, ReviewColony(colony=colony.id))


def find_acquisition_endeavour(game: Game, colony: Colony) -> Endeavour | None:
    """Return the open Endeavour that is founding or seizing `colony`, or None."""
    endeavour = game.entities.get(Endeavour, colony.endeavour) if colony.endeavour else None
    return endeavour if endeavour and endeavour.open else None


def post_new_endeavours(game: Game) -> None:
    """Queue a post for each Endeavour that the current action created."""
    for entity in game.entities.list_loaded():
        if isinstance(entity, Endeavour) and not game.entities.snapshot.rows.get(entity.key):
            game.queue_post(entity)
