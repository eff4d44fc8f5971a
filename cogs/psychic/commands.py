"""The `/psychic` command."""

from collections.abc import Mapping

from discord.app_commands import Range

from bot.core.cog import FeatureCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_crew
from cogs.psychic import focus_views, views
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.fight.context import FightContext
from rules.fight.setup import list_ongoing_fights
from rules.game import Game
from rules.name_resolver import resolve_entity
from rules.psychic.focus import STRENGTH_LABELS, Strength
from rules.psychic.messages import list_astropaths
from rules.psychic.powers import can_use_powers, is_navigator, list_powers
from rules.search import make_comparison_key

_STRENGTHS: dict[str, Strength] = {strength: strength for strength in STRENGTH_LABELS}


def _find_default_psyker(game: Game) -> Explorer | None:
    """Return the user's explorer. A GM whose own explorer is no psyker gets the Astropath."""
    own_explorer = game.current_explorer
    if not game.is_gm or (own_explorer and (own_explorer.profile.psy_rating or is_navigator(own_explorer))):
        return own_explorer
    return next(iter(list_astropaths(game)), own_explorer)


def _suggest_powers(ctx: Context) -> Mapping[str, str]:
    psykers = [explorer for explorer in ctx.game.crew if ctx.game.can_control(explorer)]
    return {power.name[:100]: power.name[:100] for psyker in psykers for power in list_powers(psyker)}


def _resolve_power_index(psyker: Explorer, name: str) -> int:
    keys = [make_comparison_key(power.name[:100]) or power.name for power in list_powers(psyker)]
    if (key := make_comparison_key(name) or name) not in keys:
        raise UserError(f"{psyker.name} has no power called “{name}”. Use /psychic with no options, and add it there.")
    return keys.index(key)


class PsychicCog(FeatureCog):
    """The `/psychic` command."""

    @slash_command(
        "psychic",
        Role.EXPLORER,
        autocomplete={"power": _suggest_powers, "explorer": suggest_crew},
        choices={"strength": {strength: label for strength, label in STRENGTH_LABELS.items()}},  # noqa: C416
    )
    def use_psychic_power(
        self,
        ctx: Context,
        power: Range[str, 1, 100] = "",
        strength: str | None = None,
        modifier: Range[int, -60, 60] = 0,
        sustain: bool = False,
        explorer: str | None = None,
    ) -> Response:
        """Make a Focus Power Test. With no options, show your powers and astropathic messages.

        Args:
            power: One of your powers. Default: a plain Willpower test
            strength: Fettered is safe, and Pushing always causes Phenomena. Default: Unfettered
            modifier: Difficulty and anything else that the bot does not know
            sustain: Keep the power going afterwards
            explorer: The psyker. Default: you
        """
        game, is_test = ctx.game, bool(power or strength or modifier or sustain)
        for fight in list_ongoing_fights(game) if game.is_gm and not (explorer or power) else ():
            actor = FightContext(game, fight).actor
            if actor and not actor.explorer and can_use_powers(actor.character):
                return focus_views.build_fight_modal(game, fight, _STRENGTHS[strength or "unfettered"])
        psyker = resolve_entity(game, Explorer, explorer, open=True) if explorer else _find_default_psyker(game)
        if psyker is None:
            if is_test:
                raise UserError("No explorer has a Psy Rating. Name the psyker in the explorer option.")
            return views.build_screen_without_psyker(game)
        focus_views.require_control(game, psyker)
        index = _resolve_power_index(psyker, power) if power else None
        order = focus_views.FocusArgument(_STRENGTHS[strength or "unfettered"], modifier, sustain, index)
        if not views.has_psyker_numbers(psyker):
            return views.build_numbers_modal(psyker, order if is_test else None)
        return focus_views.focus_power(ctx, psyker, order) if is_test else views.build_psyker_screen(game, psyker)
