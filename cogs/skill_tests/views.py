"""The result screen of `/test`, and its Fate Point buttons."""

from dataclasses import dataclass
from string.templatelib import Template
from zlib import crc32

import discord

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    PRIMARY,
    Accent,
    Button,
    PrivateScreen,
    PublicScreen,
    Screen,
    ScreenPart,
    format_events,
    format_subtext,
    format_test_outcome,
)
from rules import fate
from rules.campaign.standalone_tests import UNNAMED_SKILL, StandaloneTest
from rules.crew import Explorer, Role
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.skill_tests import RolledTest
from rules.skills import SkillResult, list_skill_names


@dataclass(frozen=True)
class RerollArgument(CompositeArgument):
    """A failed test: its final target, the degrees that a pass gains, and its skill."""

    target: int
    bonus_degrees: int
    skill: str


def build_test_screen(game: Game, test: StandaloneTest, rolled: RolledTest, bonus_degrees: int) -> Screen:
    """Return the result of `test`, with a button for what a Fate Point can do to it."""
    result, taker = rolled.result, test.taker
    subject = ": ".join(filter(None, [taker.name if taker else "", test.skill]))
    other_events = [event for event in game.events if not isinstance(event, SkillTestEvent)]
    return _build_result_screen(
        result,
        _format_roll(result, rolled.explanation),
        " · ".join(filter(None, [subject, test.reason])),
        format_events(game, other_events, include_secrets=test.secret),
        _build_fate_button(taker, result, bonus_degrees) if taker and taker.fate and result.roll else None,
        is_private=test.secret,
    )


def _format_roll(result: SkillResult, explanation: str) -> Template:
    if result.roll is None:
        return t"{explanation}"
    return t"Rolled **{result.roll}** against {result.target}{f' ({explanation})' * bool(explanation)}"


def _build_result_screen(result: SkillResult, *parts: ScreenPart, is_private: bool) -> Screen:
    return (PrivateScreen if is_private else PublicScreen)(
        t"## {format_test_outcome(result)}", parts, accent=Accent.GOOD if result.passed else Accent.BAD
    )


def _build_fate_button(explorer: Explorer, result: SkillResult, bonus_degrees: int) -> Button:
    if result.passed:
        return _buy_degree.build_button(explorer, f"+1 degree for a Fate Point ({explorer.fate})", result.degrees)
    skill = result.skill if result.skill in list_skill_names() else UNNAMED_SKILL  # others may not fit a custom id
    label = f"Spend Fate Point ({explorer.fate})"
    if skill == UNNAMED_SKILL and not bonus_degrees:
        return _reroll_unnamed_test.build_button(explorer, label, result.target, style=PRIMARY)
    return _reroll_test.build_button(
        explorer, label, RerollArgument(result.target, bonus_degrees, skill), style=PRIMARY
    )


def _claim_pressed_test(ctx: Context, explorer: Explorer) -> list[Template]:
    """Claim the test in the pressed message for a Fate Point, and return that message's lines without its heading."""
    ctx.game.require_ownership(explorer)
    message = ctx.interaction.message
    assert message
    fate.claim_test(explorer, crc32(str(message.id).encode()))
    items = discord.ui.LayoutView.from_message(message).walk_children()
    text = "\n".join(item.content for item in items if isinstance(item, discord.ui.TextDisplay))
    return [Template(line) for line in text.splitlines()[1:]]  # the bot wrote it, so it is already escaped


@control_handler("test.reroll", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _reroll_test(ctx: Context, explorer: Explorer, argument: RerollArgument) -> Response:
    game, is_private, first_lines = ctx.game, ctx.is_from_private_message, _claim_pressed_test(ctx, explorer)
    rolled = fate.reroll_failure(game, explorer, argument.skill, argument.target, argument.bonus_degrees)
    fate_lines = format_events(game, game.events)
    if not rolled:
        return (PrivateScreen if is_private else PublicScreen)(
            t"## The failure stands", first_lines, fate_lines, accent=Accent.BAD
        )
    result = rolled.result
    game.log_events(SkillTestEvent(result=result, who=explorer.id, why=rolled.explanation, secret=is_private))
    parts = _format_roll(result, rolled.explanation), fate_lines, format_subtext("The first roll:"), first_lines
    return _build_result_screen(result, *parts, is_private=is_private)


@control_handler("dice.fate", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _reroll_unnamed_test(ctx: Context, explorer: Explorer, target: int) -> Response:
    return _reroll_test.handler(ctx, explorer, RerollArgument(target, 0, UNNAMED_SKILL))


@control_handler("test.degree", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _buy_degree(ctx: Context, explorer: Explorer, degrees: int) -> Response:
    game, is_private, first_lines = ctx.game, ctx.is_from_private_message, _claim_pressed_test(ctx, explorer)
    if is_effective := fate.spend_fate_point(game, explorer):
        game.log_note("+1 degree of success for a Fate Point", explorer_id=explorer.id, secret=is_private)
    result = SkillResult(UNNAMED_SKILL, 0, None, True, degrees + is_effective)
    fate_lines = format_events(game, game.events, include_secrets=is_private)
    return _build_result_screen(result, first_lines, fate_lines, is_private=is_private)
