"""References to the deposit that an Endeavour or Objective depletes: "<world ref>/<deposit id>"."""

from rules.game import Game
from rules.search import resolve_name
from rules.worlds import deposits
from rules.worlds.models import Deposit
from rules.worlds.repository import PlaceLocation, resolve_ref, search_worlds


def make_deposit_ref(location: PlaceLocation, deposit: Deposit) -> str:
    return f"{location.ref}/{deposit.id}"


def find_deposit(game: Game, ref: str) -> tuple[PlaceLocation, Deposit] | None:
    """Return the world and deposit of `ref`, or None if it is empty or the deposit no longer exists."""
    world, _, deposit_id = ref.partition("/")
    location = resolve_ref(game, world)
    deposit = location.place.find_deposit(deposit_id) if location else None
    return (location, deposit) if location and deposit else None


def format_deposit_label(location: PlaceLocation, deposit: Deposit) -> str:
    return f"{location.place.name} · {deposits.get_known_name(deposit)} {deposit.abundance}"


def format_visible_label(game: Game, ref: str, *, gm: bool = False) -> str:
    """Return the label of the deposit `ref`, or "" if it is missing or hidden from the viewer."""
    source = find_deposit(game, ref)
    return format_deposit_label(*source) if source and (gm or (source[0].place.revealed and source[1].revealed)) else ""


def suggest_deposits(game: Game, query: str) -> dict[str, str]:
    """Return labels by reference for the deposits on worlds that match `query`. Includes hidden ones."""
    return {
        make_deposit_ref(location, deposit): format_deposit_label(location, deposit)
        for location in search_worlds(game, query.partition("·")[0].strip())
        for deposit in location.place.list_all_deposits()
        if deposit.abundance
    }


def resolve_deposit_ref(game: Game, query: str) -> str:
    """Return the deposit reference that `query` gives directly or by label. Includes hidden deposits."""
    return query if find_deposit(game, query) else resolve_name(query, suggest_deposits(game, query), "deposit")


def deplete_deposit(game: Game, ref: str, depletion_row_id: str, reason: str) -> None:
    """Deplete the deposit `ref`, if it exists, by row `depletion_row_id` of Table 1-19."""
    if source := find_deposit(game, ref):
        deposits.decrease_abundance(game, *source, deposits.get_depletion_amount(depletion_row_id), reason=reason)
