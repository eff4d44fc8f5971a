"""Removing a faction, or a world's sub-sector data, after a prompt if anything depends on it."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.shared.removal import CONFIRM_LABEL, CONFIRMED, Confirmation, build_removal_prompt
from bot.ui import DANGER
from rules.campaign.reassignment import review_pending_decisions
from rules.crew import Role
from rules.sector import ownership
from rules.sector.models import Faction, SectorWorld


@control_handler("sector.remove_faction", Faction, Role.GM)
def remove_faction(ctx: Context, faction: Faction, confirmation: Confirmation = None) -> Response:
    ownership.delete_faction(ctx.game, faction)
    review_pending_decisions(ctx.game)
    confirm_button = remove_faction.build_button(faction, CONFIRM_LABEL, CONFIRMED, style=DANGER)
    return build_removal_prompt(ctx, f"Remove {faction.name}?", confirmation, confirm_button) or ctx.build_summary()


@control_handler("sector.remove_world", SectorWorld, Role.GM)
def remove_world(ctx: Context, world: SectorWorld, confirmation: Confirmation = None) -> Response:
    named_world = ownership.require_sector_world(ctx.game, world.id)
    ownership.unregister_world(ctx.game, named_world)
    review_pending_decisions(ctx.game)
    confirm_button = remove_world.build_button(world, CONFIRM_LABEL, CONFIRMED, style=DANGER)
    question = f"Remove the type, trait and controller of {named_world.name}?"
    return build_removal_prompt(ctx, question, confirmation, confirm_button) or ctx.build_summary()
