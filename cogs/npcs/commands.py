"""The `/npc` commands."""

from typing import cast

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.shared.autocomplete import suggest_visible_locations
from cogs.npcs.gm_views import build_npc_gm_screen, report_unread_text
from cogs.npcs.list_views import build_list_screen
from rules.crew import Role
from rules.entity import MAX_NAME_LENGTH
from rules.name_resolver import resolve_entity
from rules.npcs import services
from rules.npcs.models import (
    MAX_NPC_TEXT_LENGTH,
    MAX_STAT_BLOCK_LENGTH,
    NPC_TYPE_LABELS,
    STANDING_LABELS,
    Npc,
    NpcType,
    StandingType,
)


class NpcCog(FeatureGroupCog, name="npc", group_description="People and factions"):
    """The `/npc` commands."""

    @slash_command(
        "add",
        Role.GM,
        autocomplete={"location": suggest_visible_locations},
        choices={"kind": dict(NPC_TYPE_LABELS.items()), "standing": dict(STANDING_LABELS.items())},
    )
    def add_npc(
        self,
        ctx: Context,
        name: Range[str, 1, MAX_NAME_LENGTH],
        kind: str = "person",
        description: Range[str, 1, MAX_NPC_TEXT_LENGTH] | None = None,
        gm_notes: Range[str, 1, MAX_NPC_TEXT_LENGTH] | None = None,
        location: Range[str, 1, 100] | None = None,
        standing: str | None = None,
        stat_block: Range[str, 1, MAX_STAT_BLOCK_LENGTH] | None = None,
        revealed: bool = False,
    ) -> Response:
        """Record a person or a faction. Only GMs see it until you reveal it.

        Args:
            name: What they are called
            kind: A person, unless you say
            description: What the players may read
            gm_notes: What only a GM may read
            location: A system or a world from the list, or any other text
            standing: With the dynasty. Neutral, unless you say
            stat_block: For fights, such as WS 35, BS 40, S 30, T 35, Ag 40, Wounds 12
            revealed: Whether the players know of them already
        """
        game = ctx.game
        npc = Npc(
            name=services.validate_unique_name(game, name),
            type=cast("NpcType", kind),
            description=(description or "").strip(),
            gm_notes=(gm_notes or "").strip(),
        )
        services.set_location(game, npc, location or "")
        services.set_standings(game, npc, [cast("StandingType", standing)] if standing else [])
        report_unread_text(ctx, services.set_stat_block(npc, stat_block or ""))
        services.add_npc(game, npc)
        services.set_revealed(game, npc, revealed=revealed)
        return build_npc_gm_screen(game, npc)

    @slash_command("show", Role.ANYONE, autocomplete={"name": make_entity_autocompleter(Npc)})
    def show_npc(self, ctx: Context, name: str) -> Response:
        """Show a person or a faction. A GM sees it privately, with its secrets.

        Args:
            name: Which one
        """
        npc = resolve_entity(ctx.game, Npc, name)
        return build_npc_gm_screen(ctx.game, npc) if ctx.game.is_gm else build_live_screen(ctx.game, npc)

    @slash_command("list", Role.ANYONE)
    def list_npcs(self, ctx: Context) -> Response:
        """The people and factions that you know of, with their standing and location."""
        return build_list_screen(ctx.game, 0)
