"""The voyages' chapter of the gazetteer."""

import sys
from collections.abc import Iterator

from bot.export.gazetteer import gazetteer_chapter
from bot.ui import ScreenPart, join_markdown
from cogs.warp.formatting import format_chronicle_entry, format_elapsed_time, format_progress, is_notable
from rules.game import Game
from rules.warp import projections
from rules.warp.legs import ENDING_TITLES
from rules.warp.models import Voyage


@gazetteer_chapter(Voyage, "Voyages", 66)
def _build_voyage_entry(game: Game, voyage: Voyage, secrets: bool) -> Iterator[ScreenPart]:
    projection = projections.project_voyage(game, voyage)
    state = ENDING_TITLES[projection.ending] if projection.ending else f"Under way: {format_progress(projection)}"
    yield t"### {projection.title}"
    yield join_markdown(" · ", [projection.ship_name, state, format_elapsed_time(projection)])
    entries = filter(is_notable, projections.list_chronicle_entries(game, voyage, gm=secrets))
    yield [t"- {format_chronicle_entry(entry, sys.maxsize)}" for entry in entries] or "No events."
