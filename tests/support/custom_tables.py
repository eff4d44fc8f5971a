"""Factories for a campaign's own tables."""

from rules.custom_tables import packs
from rules.custom_tables.parser import parse_content


def save_table(game, name, text, target="", access="secret"):
    draft = parse_content(text, name)
    draft.pack.tables[0].target = target
    table = packs.save_draft(game, packs.add_draft(game, draft))[0]
    table.access = access
    return table
