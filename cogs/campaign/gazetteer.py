"""The gazetteer's first chapter, on the dynasty."""

from collections.abc import Iterator

from bot.export.gazetteer import gazetteer_chapter
from bot.ui import ScreenPart
from rules.game import Game
from rules.models import Campaign


@gazetteer_chapter(Campaign, "The dynasty", 0)
def _build_dynasty_entry(game: Game, _: Campaign, include_secrets: bool) -> Iterator[ScreenPart]:
    calendar, dynasty = game.calendar, game.dynasty
    yield f"{calendar.format_date()} · day {calendar.day:,} · session {calendar.session}"
    yield t"**Profit Factor {dynasty.profit_factor}**"
    if dynasty.holdings:
        yield t"- The dynasty's own: {dynasty.wealth}"
        yield (t"- {holding.name}: {holding.value}" for holding in dynasty.holdings.values())
