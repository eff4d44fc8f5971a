"""Autocomplete and resolution of the command options that name a ship or a battle."""

from bot.core.context import Context
from rules.battle import setup
from rules.battle.generator import FoeSpec, load_foe_type_table, resolve_foe_type
from rules.battle.models import Battle
from rules.books import is_book_enabled
from rules.errors import UserError
from rules.name_resolver import resolve_entity
from rules.search import resolve_name
from rules.ships.models import Ship, get_flagship

MAX_LISTED_BATTLES = 5


def get_addable_ship_choices(ctx: Context) -> dict[str, str]:
    """Return {id: name} for the generated foe types, then the campaign's ships except the flagship."""
    flagship_id = get_flagship(ctx.game).id
    books, foe_types = ctx.game.campaign.enabled_books, load_foe_type_table().rows
    foe_type_names = {
        entry.id: entry.name
        for entry in foe_types
        if is_book_enabled(entry.book, books) and resolve_foe_type(entry.id, books) is entry
    }
    return foe_type_names | {
        key: name for key, name in ctx.game.entities.get_names(Ship, open=True).items() if key != flagship_id
    }


def get_enemy_choices(ctx: Context) -> dict[str, str]:
    """Return the result of `get_addable_ship_choices` without the dynasty's ships."""
    dynasty_ship_names = ctx.game.entities.get_names(Ship, public=True)
    return {key: name for key, name in get_addable_ship_choices(ctx).items() if key not in dynasty_ship_names}


def resolve_foe_spec(
    option_value: str, names: dict[str, str], count: int, rating: int | None, name: str = ""
) -> FoeSpec:
    """Return the spec of the foe type or saved ship in `names` that `option_value` identifies."""
    key = resolve_name(option_value, names, "ship")
    if key in load_foe_type_table().rows_by_id:
        return FoeSpec(type=key, count=count, rating=rating, name=name)
    if count > 1 or rating or name:
        raise UserError(f"There is only one {names[key]}, an existing ship. Leave out count, rating and name.")
    return FoeSpec(ship=key)


def resolve_battle(ctx: Context, option_value: str | None) -> Battle:
    """Return the battle named by `option_value`, else the flagship's, else the newest open one."""
    game = ctx.game
    if option_value:
        return resolve_entity(ctx.game, Battle, option_value)
    if battle := setup.find_active_battle(game, get_flagship(game)) or game.entities.find_latest(Battle, open=True):
        return battle
    raise UserError("No battle is being fought. A GM starts one with /battle start.")


def resolve_battle_to_change(ctx: Context, option_value: str | None) -> Battle:
    """Like `resolve_battle`, but raises UserError if none is named while several are being fought."""
    # A finished battle stays open while its mutiny test is pending.
    ongoing_battles = [battle for battle in ctx.game.entities.find_all(Battle, open=True) if not battle.outcome]
    if option_value or not ongoing_battles:
        return resolve_battle(ctx, option_value)
    if len(ongoing_battles) > 1:
        names = ", ".join(battle.name for battle in ongoing_battles[:MAX_LISTED_BATTLES])
        raise UserError(f"Which battle? Run the command again and pick one in the battle option: {names}.")
    return ongoing_battles[0]
