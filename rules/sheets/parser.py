"""The entry points that parse a stat block, a character sheet, a spreadsheet or a Foundry VTT actor."""

import re

from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.errors import UserError
from rules.sheets import grids
from rules.sheets.foundry import read_actor
from rules.sheets.markup import normalize_characters, strip_markup
from rules.sheets.models import MAX_SHEET_COUNT, ParsedSheet
from rules.sheets.origins import ask_about_raw_rolls
from rules.sheets.text_reader import read_text

MAX_FILE_BYTES = 2 << 20  # a Foundry actor holds the description of each of its items
MAX_TEXT_LENGTH = 30_000


def parse_stat_block(text: str) -> ParsedSheet:
    """Return the one character in `text`. Its `profile` lacks whatever its `ambiguities` have yet to settle.

    Raises UserError if `text` is too long, has no characteristics, or holds several characters.
    """
    sheets = parse_sheets(text)
    if len(sheets) > 1:
        raise UserError(f"That table has {len(sheets)} characters. Paste its header and one of them.")
    return sheets[0]


def parse_sheets(text: str) -> list[ParsedSheet]:
    """Like `parse_stat_block`, but a spreadsheet may hold up to MAX_SHEET_COUNT characters."""
    sheets = parse_fragments(text)
    for sheet in sheets:
        options = [option for ambiguity in sheet.ambiguities for option in ambiguity.options]
        if not any(values.numbers.keys() & CHARACTERISTIC_NAMES.keys() for values in (sheet, *options)):
            raise UserError(
                "No characteristics were found, so nothing was changed. Give a stat block, a character sheet or a "
                "Foundry actor. The simplest form is: WS 35, BS 40, S 30, T 35, Ag 40, Int 45, Per 35, WP 40, Fel 50."
            )
    return sheets


def parse_fragments(text: str) -> list[ParsedSheet]:
    """Like `parse_sheets`, but `text` need not hold any characteristic."""
    text = re.sub(r"\A\s{0,9}```[a-z]{0,9}\s|```\s{0,9}\Z", "", text)  # a code block, as copied from Discord
    if re.match(r'\s{0,99}(?:\[\s{0,99})?\{\s{0,99}["}]', text):
        return [read_actor(text)]
    if len(text) > MAX_TEXT_LENGTH or len(text := normalize_characters(text)) > MAX_TEXT_LENGTH:
        raise UserError(f"That text has {len(text):,} characters. The most is {MAX_TEXT_LENGTH:,}.")
    text = strip_markup(text)
    sheets = []
    rows = grids.read_spreadsheet(text) or grids.split_table_rows(text)
    if field_rows := grids.find_field_table(rows):
        sheet = read_text(grids.flatten_rows([row[:2] for row in field_rows]))
        ask_about_raw_rolls(sheet, field_rows)
        return [sheet]
    for table in grids.split_characters(rows, MAX_SHEET_COUNT):
        sheets.append(sheet := read_text(grids.flatten_rows(table)))
        ask_about_raw_rolls(sheet, table)
    return sheets
