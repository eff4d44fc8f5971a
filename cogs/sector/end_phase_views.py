"""The screens of an End phase: its pending choices and its statements."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import gm_screen, public_screen
from bot.decisions import (
    build_decision_panel,
    build_gm_button,
    build_gm_decision_panel,
)
from bot.ui import (
    NEW_ROW,
    SEPARATOR,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    Text,
    format_dice_roll,
    format_events,
    format_subtext,
    join_markdown,
    mark_if_hidden,
)
from cogs.sector.formatting import format_faction_name
from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.pagination import Page
from rules.sector.end_phase import EndPhase, FactionStatement, StatementEntry
from rules.sector.tables import ARMOURY_PER_PIP, load_trait_tables

MAX_POSTED_ENTRIES, STATEMENT_PAGE_SIZE = 24, 20


@dataclass(frozen=True)
class _StatementPage(CompositeArgument):
    separator = ":"

    statement_index: int
    page_index: int


@public_screen(EndPhase)
def _build_end_phase_screen(game: Game, phase: EndPhase) -> PublicScreen:
    title = t"## End phase {phase.number}"
    if not phase.over:
        note = format_subtext("Nothing is paid until every choice is made.")
        return PublicScreen(
            title,
            format_events(game, phase.recent, limit=8),
            note,
            SEPARATOR,
            build_decision_panel(game, phase),
            NEW_ROW,
            build_gm_button(phase),
        )
    statements = [statement.redact_for_players() for statement in phase.statements]
    entry_limit = MAX_POSTED_ENTRIES // max(1, len(statements))
    return PublicScreen(
        title,
        [
            _format_statement(public_statement, public_statement.entries[:entry_limit])
            for public_statement in statements
        ],
        SEPARATOR,
        _build_statement_select(phase),
    )


@gm_screen(EndPhase)
def _build_end_phase_gm_screen(game: Game, phase: EndPhase) -> PrivateScreen:
    return PrivateScreen(
        t"### End phase {phase.number}",
        build_gm_decision_panel(game, phase),
        _build_statement_select(phase),
        accent=Accent.SECRET,
    )


def _build_statement_select(phase: EndPhase) -> ScreenPart:
    options = [
        SelectOption(str(_StatementPage(index, 0)), statement.faction)
        for index, statement in enumerate(phase.statements)
    ]
    return _show_statement.build_select(phase, "A full statement…", options)


def _format_statement(statement: FactionStatement, entries: list[StatementEntry]) -> Iterator[ScreenPart]:
    yield t"### {format_faction_name(statement.badge, statement.faction)}"
    balance_changes = (
        t"{field.title()} {closing_balance - statement.sum_field(field):,} → **{closing_balance:,}**"
        for field, closing_balance in (("armoury", statement.armoury), ("honour", statement.honour))
    )
    yield join_markdown(" · ", balance_changes)
    yield (
        [_format_statement_entry(entry) for entry in entries]
        if statement.entries
        else format_subtext("It has no income.")
    )
    if len(entries) < len(statement.entries):
        yield format_subtext(f"{len(entries)} of {len(statement.entries)} entries are shown here.")
    if statement.lapsed:
        yield format_subtext(f"{statement.lapsed} unspent repair points have expired.")


def _format_statement_entry(entry: StatementEntry) -> Text:
    source = "Production Rush" if entry.rush_loss else entry.trait and load_trait_tables().traits[entry.trait].name
    amounts = {"Armoury": entry.armoury, "Honour": entry.honour, "for repairs only": entry.supply}
    amount_text = ", ".join(f"{amount:+,} {label}" for label, amount in amounts.items() if amount) or "nothing"
    notes = (
        f" ({format_dice_roll(entry.roll)} × {ARMOURY_PER_PIP})"
        if entry.roll
        else f" (then {entry.rush_loss} less in every later End phase)" * bool(entry.rush_loss)
    )
    label = join_markdown(", ", [mark_if_hidden(entry.world, entry.secret) or "Other income", source])
    return t"- {label}: {amount_text}{notes}"


@control_handler("sector.statement", EndPhase, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_statement(ctx: Context, phase: EndPhase, target: _StatementPage) -> Response:
    index = target.statement_index
    if index >= len(phase.statements):
        raise UserError("That statement has been undone. /sector end-phase shows the latest one.")
    statement = phase.statements[index] if ctx.game.is_gm else phase.statements[index].redact_for_players()
    page = Page.from_items(statement.entries, target.page_index, STATEMENT_PAGE_SIZE)
    return PrivateScreen(
        t"## End phase {phase.number}",
        _format_statement(statement, page.items),
        _show_statement.build_pager(phase, page, lambda page_index: _StatementPage(index, page_index)),
    )
