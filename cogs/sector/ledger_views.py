"""The public summary of a faction's purchase, repair or salvage."""

from bot.core.context import Context
from bot.ui import Accent, PrivateScreen, PublicScreen, format_events, format_subtext
from cogs.sector.faction_views import format_balances
from cogs.sector.formatting import format_faction_name
from rules.sector.models import Faction


def build_transaction_screen(ctx: Context, faction: Faction) -> PublicScreen:
    # Only a GM or the faction's player can transact, and the secret events concern that faction's own worlds.
    if secret_events := [event for event in ctx.game.events if event.secret]:
        lines = format_events(ctx.game, secret_events, include_secrets=True)
        ctx.add_followup(PrivateScreen(lines, accent=Accent.SECRET))
    return PublicScreen(
        t"### {format_faction_name(faction.badge, faction.name)}",
        format_events(ctx.game, ctx.game.events),
        format_subtext(format_balances(faction)),
    )
