"""The `/endeavour` commands."""

from typing import cast

from discord.app_commands import Range

from bot.core.cog import FeatureGroupCog
from bot.core.commands import make_entity_autocompleter, slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_gm_screen, build_live_screen
from bot.ui import (
    PublicScreen,
    format_events,
)
from cogs.endeavours.autocomplete import resolve_endeavour, suggest_deposits, suggest_open_endeavours
from cogs.endeavours.formatting import format_progress
from cogs.endeavours.list_views import build_list_screen
from cogs.endeavours.standing_views import build_standing_screen
from cogs.endeavours.views import build_complete_button
from rules.campaign.engine import run_effects, run_scene
from rules.crew import Role
from rules.endeavours import deposit_refs, services
from rules.endeavours.models import (
    MAX_ACHIEVEMENT_POINTS,
    MAX_PROFIT_FACTOR_REWARD,
    OBJECTIVE_THEMES,
    Endeavour,
    EndeavourSize,
    Objective,
)
from rules.endeavours.standing import RollMisfortune
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.text import sanitize_line, validate_name

EndeavourNameOption = Range[str, 1, MAX_NAME_LENGTH]
SIZE_CHOICES = {"lesser": "Lesser", "greater": "Greater", "grand": "Grand"}
THEME_CHOICES: dict[str, str] = {theme: theme.title() for theme in OBJECTIVE_THEMES}


class EndeavourCog(
    FeatureGroupCog,
    name="endeavour",
    group_description="Endeavours, Achievement Points, and the dynasty's friends and enemies",
):
    """The `/endeavour` commands."""

    @slash_command("start", Role.GM, choices={"size": SIZE_CHOICES}, autocomplete={"deposit": suggest_deposits})
    def start_endeavour(
        self,
        ctx: Context,
        name: EndeavourNameOption | None = None,
        size: str = "lesser",
        profit_factor: Range[int, 0, MAX_PROFIT_FACTOR_REWARD] | None = None,
        points: Range[int, 1, MAX_ACHIEVEMENT_POINTS] | None = None,
        deposit: str | None = None,
    ) -> Response:
        """Begin an Endeavour.

        Args:
            name: What the dynasty is attempting
            size: Lesser unless you say
            profit_factor: What it pays, if not 2, 3 or 5 by its size
            points: The Achievement Points it needs, if not 900, 1,200 or 1,500
            deposit: A world's deposit that completing it depletes
        """
        endeavour = services.build_endeavour(
            validate_name(name or f"A {SIZE_CHOICES[size]} Endeavour"), cast("EndeavourSize", size)
        )
        endeavour.target = points or endeavour.target
        endeavour.profit = endeavour.profit if profit_factor is None else profit_factor
        endeavour.deposit = deposit_refs.resolve_deposit_ref(ctx.game, deposit) if deposit else ""
        services.begin_endeavour(ctx.game, endeavour)
        if source := deposit_refs.find_deposit(ctx.game, endeavour.deposit):
            services.roll_eldar_reprisal(ctx.game, endeavour, source[0])
        run_effects(ctx.game, endeavour, first_event_index=0)
        if gm_screen := build_gm_screen(ctx.game, endeavour):
            ctx.add_followup(gm_screen)
        return build_live_screen(ctx.game, endeavour)

    @slash_command("show", Role.ANYONE, autocomplete={"endeavour": make_entity_autocompleter(Endeavour)})
    def show_endeavour(self, ctx: Context, endeavour: str | None = None) -> Response:
        """Show an Endeavour's progress and Objectives.

        Args:
            endeavour: The current one unless you say
        """
        if endeavour or services.get_current_endeavour(ctx.game):
            return build_live_screen(ctx.game, resolve_endeavour(ctx, endeavour))
        return build_list_screen(ctx.game, 0)

    @slash_command(
        "objective",
        Role.GM,
        choices={"theme": THEME_CHOICES, "second_theme": THEME_CHOICES},
        autocomplete={"endeavour": suggest_open_endeavours, "deposit": suggest_deposits},
    )
    def add_endeavour_objective(
        self,
        ctx: Context,
        name: EndeavourNameOption | None = None,
        theme: str | None = None,
        second_theme: str | None = None,
        points: Range[int, 0, MAX_ACHIEVEMENT_POINTS] | None = None,
        deposit: str | None = None,
        endeavour: str | None = None,
    ) -> Response:
        """Add an Objective to an Endeavour.

        Args:
            name: What must be done
            theme: The ship's Achievement Point bonuses follow it
            second_theme: If it has two
            points: What it is worth; a third of the target unless you say
            deposit: A world's deposit that this Objective depletes by 1d5
            endeavour: The current one unless you say
        """
        target_endeavour = resolve_endeavour(ctx, endeavour)
        new_objective = Objective(
            name=validate_name(name or f"Objective {len(target_endeavour.objectives) + 1}"),
            points=services.get_default_objective_points(target_endeavour) if points is None else points,
            themes=[candidate for candidate in OBJECTIVE_THEMES if candidate in (theme, second_theme)],
            deposit=deposit_refs.resolve_deposit_ref(ctx.game, deposit) if deposit else "",
        )
        services.add_objective(ctx.game, target_endeavour, new_objective)
        run_effects(ctx.game, target_endeavour, first_event_index=0)
        return build_live_screen(ctx.game, target_endeavour)

    @slash_command("award", Role.GM, autocomplete={"endeavour": suggest_open_endeavours})
    def award_achievement_points(
        self,
        ctx: Context,
        points: Range[int, -MAX_ACHIEVEMENT_POINTS, MAX_ACHIEVEMENT_POINTS] = 50,
        why: EndeavourNameOption | None = None,
        endeavour: str | None = None,
    ) -> Response:
        """Award Achievement Points. With no Endeavour open, they are held for the next.

        Args:
            points: A change, such as 100 or -25. An Ordinary encounter's 50 unless you say
            why: What for
            endeavour: The current one unless you say
        """
        game = ctx.game
        target_endeavour = (
            resolve_entity(ctx.game, Endeavour, endeavour) if endeavour else services.get_current_endeavour(game)
        )
        services.award_points(game, target_endeavour, points, sanitize_line(why or ""))
        if not game.events:
            raise UserError("That changes nothing: Achievement Points stay between 0 and 100,000.")
        if not target_endeavour:
            return PublicScreen(format_events(game, game.events))
        run_effects(game, target_endeavour, first_event_index=0)
        return PublicScreen(
            format_events(game, game.events),
            format_progress(game, target_endeavour),
            build_complete_button(game, target_endeavour),
        )

    @slash_command("complete", Role.GM, autocomplete={"endeavour": suggest_open_endeavours})
    def finish_endeavour(self, ctx: Context, endeavour: str | None = None) -> Response:
        """Complete an Endeavour that has its points, and collect what it pays.

        Args:
            endeavour: Which one, if several are open
        """
        if not endeavour and len(open_names := ctx.game.entities.get_names(Endeavour, open=True, limit=5)) > 1:
            raise UserError(f"Say which to complete, with the endeavour option: {', '.join(open_names.values())}.")
        target_endeavour = resolve_endeavour(ctx, endeavour)
        run_effects(
            ctx.game, target_endeavour, *services.complete_endeavour(ctx.game, target_endeavour), first_event_index=0
        )
        return build_live_screen(ctx.game, target_endeavour)

    @slash_command("list", Role.ANYONE)
    def list_endeavours(self, ctx: Context) -> Response:
        """Every Endeavour, newest first."""
        return build_list_screen(ctx.game, 0)

    @slash_command("standing", Role.ANYONE)
    def show_standing(self, ctx: Context) -> Response:
        """The dynasty's Peers, Rivals, favours and havens."""
        return build_standing_screen(ctx.game, 0)

    @slash_command("misfortune", Role.GM)
    def roll_misfortune(self, ctx: Context) -> Response:
        """Roll for a Misfortune. It costs Profit Factor, unless a favour is called in."""
        scene = run_scene(ctx.game, "Misfortune", RollMisfortune())
        if scene.waiting:
            return build_live_screen(ctx.game, scene)
        return PublicScreen(format_events(ctx.game, ctx.game.events))
