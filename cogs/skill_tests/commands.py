"""The commands for a test that no flow has asked for."""

from discord.app_commands import Range

from bot.core.cog import FeatureCog, SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.screens import build_live_screen
from bot.shared.autocomplete import suggest_crew
from bot.ui import Accent, PrivateScreen, PublicScreen, format_events
from cogs.skill_tests.autocomplete import (
    parse_situation_tags,
    resolve_skill,
    resolve_taker,
    suggest_situations,
    suggest_skills,
)
from cogs.skill_tests.views import build_test_screen
from rules.campaign import called_tests, standalone_tests
from rules.crew import Explorer, Role
from rules.name_resolver import resolve_entity
from rules.text import sanitize_line

_TEST_AUTOCOMPLETE = {"skill": suggest_skills, "against": suggest_situations}


class SkillTestCog(FeatureCog):
    """The `/test` command."""

    @slash_command(
        "test",
        Role.ANYONE,
        creates_campaign=False,
        autocomplete=_TEST_AUTOCOMPLETE | dict.fromkeys(("explorer", "helper", "second_helper"), suggest_crew),
    )
    def roll_skill_test(
        self,
        ctx: Context,
        skill: Range[str, 1, 100] = "",
        target: Range[int, -100, 300] | None = None,
        modifier: Range[int, -200, 200] = 0,
        reason: Range[str, 1, 100] = "",
        secret: bool = False,
        explorer: str | None = None,
        against: Range[str, 1, 100] = "",
        helper: str | None = None,
        second_helper: str | None = None,
        fate: bool = False,
        leader: bool = False,
    ) -> Response:
        """Test a skill or characteristic, counting the sheet, gear and location. Or roll against a number.

        Args:
            skill: Such as Dodge, WP or tech use
            target: The number before modifiers, if the sheet does not have it
            modifier: Difficulty and anything else that the bot does not know. The total is limited to +60 or -60
            reason: What it is for
            secret: Only you see it
            explorer: Who takes the test. Default: you
            against: What it resists or who it deals with, for talents. Such as Fear, Poison or Nobility
            helper: A trained explorer who assists, for +10 and a degree of success
            second_helper: Another, for +10 more
            fate: Spend a Fate Point for +10
            leader: The Rogue Trader grants you +10 with Exceptional Leader
        """
        game = ctx.game
        order = standalone_tests.StandaloneTest(
            skill=resolve_skill(game, skill, allow_unknown=target is not None) if skill else "",
            taker=resolve_taker(game, explorer),
            target=target,
            modifier=modifier,
            tags=parse_situation_tags(against),
            helpers=[resolve_entity(game, Explorer, query, open=True) for query in (helper, second_helper) if query],
            is_led=leader,
            spends_fate=fate,
            reason=sanitize_line(reason),
            secret=secret,
        )
        return build_test_screen(game, order, *standalone_tests.roll_standalone_test(game, order))


class CrewCallCog(SubcommandCog):
    """The `/crew call` command."""

    parent_group_name = "crew"

    @slash_command(
        "call",
        Role.GM,
        autocomplete=_TEST_AUTOCOMPLETE,
        choices={"who": {"table": "Everyone", "team": "The team off the ship", "aboard": "Those on the ship"}},
    )
    def call_for_test(
        self,
        ctx: Context,
        skill: Range[str, 1, 100],
        modifier: Range[int, -60, 60] = 0,
        who: str = "table",
        secret: bool = False,
        reason: Range[str, 1, 100] = "",
        against: Range[str, 1, 100] = "",
    ) -> Response:
        """Ask several explorers for the same test, with one summary.

        Args:
            skill: Such as Awareness or WP
            modifier: The difficulty
            who: Who takes it. Default: everyone
            secret: Roll for them at once, and show only you
            reason: What it is for
            against: What it resists or who it deals with, for talents. Such as Fear, Poison or Nobility
        """
        game = ctx.game
        call = called_tests.CalledTest(
            resolve_skill(game, skill), modifier, parse_situation_tags(against), sanitize_line(reason)
        )
        explorers = called_tests.list_called_explorers(game, who)
        if secret:
            called_tests.roll_secret_call(game, call, explorers)
            lines = format_events(game, game.events, include_secrets=True)
            return PrivateScreen(t"### {call.title}", lines[-1], lines[:-1], accent=Accent.SECRET)
        scene = called_tests.start_open_call(game, call, explorers)
        if scene.waiting:
            return build_live_screen(game, scene)
        return PublicScreen(t"### {call.title}", format_events(game, game.events))
