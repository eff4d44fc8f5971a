"""`/shipyard import`: a paper ship as one pasted list or text file."""

import discord

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared.uploads import read_text_attachment
from bot.ui import (
    MAX_SELECT_OPTIONS,
    SUCCESS,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    TextField,
    format_subtext,
)
from cogs.shipyard.adjust_views import build_adjust_screen
from cogs.shipyard.homebrew_views import show_homebrew_screen
from cogs.shipyard.sheet import build_ship_sheet
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.ships import fleet
from rules.ships.models import get_flagship
from rules.ships.paper_ships import MAX_LIST_LENGTH, parse_paper_ship
from rules.ships.shipyard_state import Shipyard, release_installed_homebrew
from rules.text import sanitize_text

MAX_LISTED_ENTRIES, MAX_ENTRY_LENGTH = 8, 120
MAX_FILE_BYTES = 4 * MAX_LIST_LENGTH


class ShipImportCog(SubcommandCog):
    """`/shipyard import`."""

    parent_group_name = "shipyard"

    @slash_command("import", Role.GM)
    def import_ship(self, ctx: Context, file: discord.Attachment | None = None) -> Response:
        """Enter a ship from paper as one list: hull, components, crew and condition.

        Args:
            file: A text file. Leave it out to paste the list
        """
        if not file:
            hint = "Name, hull, components, crew, and such as Morale 90. One on each line"
            field = TextField("text", "The ship", None, hint, max_length=MAX_LIST_LENGTH, multiline=True)
            return _submit_list.build_modal(ctx.game.campaign, "Enter a ship", field)
        return _start_import(ctx.game, sanitize_text(read_text_attachment(ctx, file, MAX_FILE_BYTES)))


@control_handler("shipyard.paste", Campaign, Role.GM, StalenessPolicy.SHARED)
def _submit_list(ctx: Context, _: Campaign) -> Response:
    return _start_import(ctx.game, ctx.fields.get_text("text"))


def _start_import(game: Game, text: str) -> Response:
    shipyard = game.entities.get_singleton(Shipyard)
    shipyard.import_text, shipyard.import_answers = text, {}
    return _build_preview_screen(game, shipyard)


def _build_preview_screen(game: Game, shipyard: Shipyard) -> PrivateScreen:
    parsed = parse_paper_ship(game, shipyard.import_text, shipyard.import_answers)
    parts: list[ScreenPart] = [
        build_ship_sheet(parsed.ship) if parsed.ship else "No hull is identified yet. The list must name one."
    ]
    if parsed.ship and parsed.ship.adjustments:
        changes = ", ".join(f"{stat.label} {value:+}" for stat, value in parsed.ship.adjustments.items())
        parts.append(f"Your totals differ from the components'. Kept as a GM's adjustments: {changes}.")
    if unread_entries := parsed.unread_entries:
        parts += [
            t"**Not read: {len(unread_entries)}**",
            [t"- {entry[:MAX_ENTRY_LENGTH]}" for entry in unread_entries[:MAX_LISTED_ENTRIES]],
            format_subtext("These are left out. Switch on their book, or add them as your own, then read it again."),
            show_homebrew_screen.build_button(game.campaign, "Your own hulls and components"),
            _show_preview.build_button(shipyard, "Read again"),
        ]
    if parsed.ambiguous_entries:
        entry_index, (entry, rows) = next(iter(parsed.ambiguous_entries.items()))
        options = [SelectOption(row.id, row.name) for row in rows[: MAX_SELECT_OPTIONS - 1]]
        parts.append(t"Which is **{entry[:MAX_ENTRY_LENGTH]}**?")
        parts.append(
            _answer_question.build_select(
                shipyard, "Choose one…", [*options, SelectOption("skip", "Leave it out")], entry_index
            )
        )
    elif parsed.ship:
        parts.append(_save_ship.build_button(shipyard, "Save", style=SUCCESS))
    outcome = "becomes the flagship" if fleet.is_default_ship(get_flagship(game)) else "joins the fleet"
    return PrivateScreen(format_subtext(f"Preview. The ship {outcome} when you save it."), parts, accent=Accent.SECRET)


@control_handler("shipyard.reread", Shipyard, Role.GM, StalenessPolicy.BROWSE)
def _show_preview(ctx: Context, shipyard: Shipyard) -> Response:
    return _build_preview_screen(ctx.game, shipyard)


@control_handler("shipyard.clarify", Shipyard, Role.GM)
def _answer_question(ctx: Context, shipyard: Shipyard, entry_index: int, row_id: str) -> Response:
    shipyard.import_answers[entry_index] = row_id
    return _build_preview_screen(ctx.game, shipyard)


@control_handler("shipyard.save_import", Shipyard, Role.GM)
def _save_ship(ctx: Context, shipyard: Shipyard) -> Response:
    game = ctx.game
    parsed = parse_paper_ship(game, shipyard.import_text, shipyard.import_answers)
    if not parsed.ship or parsed.ambiguous_entries:
        return _build_preview_screen(game, shipyard)
    ship = game.entities.add(parsed.ship)
    shipyard.import_text, shipyard.import_answers = "", {}
    release_installed_homebrew(game, ship)
    game.log_note(f"{ship.name} joins the fleet: {ship.hull.name}")
    if fleet.is_default_ship(previous_flagship := get_flagship(game)):
        fleet.set_flagship(game, ship)
        fleet.remove_default_ship(game, previous_flagship)
    return build_adjust_screen(game, ship)
