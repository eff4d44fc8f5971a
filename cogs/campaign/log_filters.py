"""The filter of `/campaign log`, and the loading of the entries that match it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.context import Context
from bot.core.control_arguments import CompositeArgument
from bot.db.journal_search import JournalSearch
from bot.db.journal_terms import Clause, format_explorer_term, split_terms
from bot.db.records import JournalEntry
from bot.ui import get_explorer_name, join_with_dots
from cogs.campaign.recap_views import require_session
from rules.crew import Explorer
from rules.errors import UserError
from rules.game import Game
from rules.name_resolver import resolve_entity
from rules.worlds.named_locations import NamedLocation, find_location, resolve_location

MAX_ENCODED_FILTER_LENGTH = 56  # what a custom id leaves after the control's name, a cursor and a page index
MAX_NAME_MATCHES = 20  # explorers whose names one search word can match


@dataclass(frozen=True)
class LogFilter(CompositeArgument):
    """`words` are separated by spaces. With `unfolded`, runs of routine entries are listed one by one."""

    separator = "~"

    words: str | None = None
    session: int | None = None
    explorer_id: str | None = None
    location_ref: str | None = None
    unfolded: int | None = None

    @property
    def is_selective(self) -> bool:
        return any((self.words, self.session, self.explorer_id, self.location_ref))


def build_log_filter(
    game: Game, search: str | None, session: int | None, explorer: str | None, place: str | None
) -> LogFilter:
    """Return the filter for the command's options. Raises UserError if one is invalid or they are too long."""
    words = " ".join(dict.fromkeys(split_terms(search or "")))
    if search and not words:
        raise UserError("Search for at least one letter or digit.")
    require_session(game, session or 0)
    log_filter = LogFilter(
        words or None,
        session,
        resolve_entity(game, Explorer, explorer).id if explorer else None,
        resolve_location(game, place).ref if place else None,
    )
    if len(str(replace(log_filter, unfolded=1))) > MAX_ENCODED_FILTER_LENGTH:
        raise UserError("That search is too long. Use fewer words, or fewer filters with them.")
    return log_filter


def _require_location(game: Game, ref: str) -> NamedLocation:
    if location := find_location(game, ref, include_hidden=game.is_gm):
        return location
    raise UserError("That place is no longer on the map. Run /campaign log again.")


def describe_filter(game: Game, log_filter: LogFilter) -> str:
    return join_with_dots(
        log_filter.words and f"“{log_filter.words}”",
        f"Session {log_filter.session}" if log_filter.session else None,
        log_filter.explorer_id and get_explorer_name(game, log_filter.explorer_id),
        log_filter.location_ref and _require_location(game, log_filter.location_ref).name,
    )


def _build_clauses(game: Game, log_filter: LogFilter) -> list[Clause]:
    """A word also matches the entries about an explorer with that word in their current name."""
    clauses: list[Clause] = [[f"{format_explorer_term(log_filter.explorer_id)} "]] if log_filter.explorer_id else []
    if log_filter.words:
        name_words = {key: split_terms(name) for key, name in game.entities.get_names(Explorer).items()}
        for word in sorted(split_terms(log_filter.words), key=len, reverse=True):  # the most selective first
            explorer_ids = [key for key, parts in name_words.items() if any(part.startswith(word) for part in parts)]
            clauses.append([word, *(f"{format_explorer_term(key)} " for key in explorer_ids[:MAX_NAME_MATCHES])])
    return clauses


def load_matching_entries(
    ctx: Context, log_filter: LogFilter, limit: int, end_number: int, *, public_only: bool
) -> list[JournalEntry]:
    """Return up to `limit` entries below the journal number `end_number` that match `log_filter`, newest first."""
    game, search = ctx.game, JournalSearch(ctx.repository, ctx.loaded_campaign, include_secrets=not public_only)
    bounds = range(1, end_number)
    if log_filter.session:
        bounds = ctx.await_result(search.find_session_range(log_filter.session, game.calendar.session))
        bounds = range(bounds.start, min(bounds.stop, end_number))
    clauses = _build_clauses(game, log_filter)
    numbers: Sequence[int] = ctx.await_result(search.find_numbers(clauses)) if clauses else bounds
    if log_filter.location_ref:
        location = _require_location(game, log_filter.location_ref)
        place_numbers = ctx.await_result(search.find_place_numbers(location.name, is_system=location.is_system))
        numbers = sorted(place_numbers.intersection(numbers) if clauses else place_numbers)
    numbers = numbers[bisect_left(numbers, bounds.start) : bisect_left(numbers, bounds.stop)]
    return ctx.await_result(search.load_entries(numbers[::-1], limit))
