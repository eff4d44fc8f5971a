"""Concealing and revealing an item's curse."""

from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.operations import Operation
from rules.treasure import ship_installation, tables
from rules.treasure.models import TreasureItem


def reveal_curse(game: Game, item: TreasureItem) -> None:
    """Activate the hidden curse of `item`, and announce it publicly if the item is posted."""
    game.require_role(Role.GM)
    if not item.curse_hidden:
        raise UserError(f"{item.name} has no hidden curse.")
    apparent_name, item.curse_hidden = item.name, False
    if not item.posted:
        game.log_note(f"The curse of {item.name} will be posted with it", secret=True)
        return
    curse = tables.get_marks_by_id()[item.design.marks[0]]
    source = tables.load_mark_table("curses").format_citation(curse)
    game.log_events(
        HeadlineEvent(title=f"{apparent_name} is cursed: {curse.name}", summary=curse.summary, source=source)
    )
    ship_installation.sync_installed_component(game, item)
    if game.entities.get(TreasureItem, item.id):  # a destroyed Deceitful component is deleted when it is uninstalled
        game.queue_post(item)


def conceal_curse(game: Game, item: TreasureItem) -> None:
    game.require_role(Role.GM)
    if item.posted or not item.design.is_concealable:
        raise UserError(
            t"Only an unposted curse can be hidden. If you revealed one by mistake, use {Operation.UNDO_ACTION}."
        )
    item.curse_hidden = True
    game.log_note(f"The curse of {item.name} will stay hidden", secret=True)
