"""The paginated log of a voyage's legs and events."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import Accent, Button, PrivateScreen, format_subtext
from cogs.warp.formatting import format_chronicle_entry, format_elapsed_time, format_incident_cost, format_table_rolls
from rules.crew import Role
from rules.pagination import Page
from rules.warp import projections
from rules.warp.models import Voyage
from rules.warp.projections import ExternalCauseProjection, IncidentProjection

INCIDENT_PAGE_SIZE, MAX_PAGE_COST_LENGTH = 12, 1400


def build_voyage_log_button(voyage: Voyage) -> Button:
    return _show_log_page.build_button(voyage, "Chronicle", emoji="📜")


@control_handler("warp.chronicle", Voyage, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_log_page(ctx: Context, voyage: Voyage, page_index: int = 0) -> Response:
    projection = projections.project_voyage(ctx.game, voyage)
    entries = projections.list_chronicle_entries(ctx.game, voyage, gm=ctx.game.is_gm)
    pages = _split_into_pages(entries)
    page_index = min(max(0, page_index), len(pages) - 1)
    page = Page(pages[page_index], page_index, len(pages), len(entries))
    return PrivateScreen(
        t"### Chronicle: {projection.title}",
        format_subtext(format_elapsed_time(projection)),
        (
            [
                format_chronicle_entry(entry, MAX_PAGE_COST_LENGTH),
                format_table_rolls(entry) if isinstance(entry, IncidentProjection) else None,
            ]
            for entry in page.items
        ),
        None if entries else "Nothing has happened yet.",
        _show_log_page.build_pager(voyage, page),
        accent=Accent.WARP,
    )


def _split_into_pages[T: IncidentProjection | ExternalCauseProjection](entries: list[T]) -> list[list[T]]:
    """Split `entries` by count and by the length of their changes, so that a page lists them in full."""
    pages: list[list[T]] = [[]]
    page_cost_length = 0
    for entry in entries:
        cost_length = len(format_incident_cost(entry, MAX_PAGE_COST_LENGTH))
        if pages[-1] and (
            len(pages[-1]) == INCIDENT_PAGE_SIZE or page_cost_length + cost_length > MAX_PAGE_COST_LENGTH
        ):
            pages.append([])
            page_cost_length = 0
        pages[-1].append(entry)
        page_cost_length += cost_length
    return pages
