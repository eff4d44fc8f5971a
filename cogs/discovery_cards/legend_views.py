"""The private reference screen that lists card outcomes and phenomena."""

from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import SEPARATOR, Accent, Button, PrivateScreen, ScreenPart, SelectOption, format_subtext
from rules.crew import Role
from rules.discovery import tables
from rules.discovery.models import DiscoverySite
from rules.game import Game
from rules.models import Campaign

type LegendTopic = Literal["cards", "phenomena"]


@dataclass(frozen=True)
class LegendArgument(CompositeArgument):
    """The Difficulty and the topic of the legend to show."""

    difficulty: int
    topic: LegendTopic


def build_legend_button(site: DiscoverySite) -> Button:
    return _show_site_legend.build_button(site, "Card key")


def build_legend_screen(game: Game, difficulty: int, topic: LegendTopic = "cards") -> PrivateScreen:
    difficulty_options = [
        SelectOption(str(LegendArgument(level, topic)), f"Difficulty {level}", selected=level == difficulty)
        for level in range(1, tables.MAX_DIFFICULTY + 1)
    ]
    other_topic: LegendTopic = "phenomena" if topic == "cards" else "cards"
    return PrivateScreen(
        t"## The {topic} at Difficulty {difficulty}",
        _format_card_legend(difficulty) if topic == "cards" else _format_phenomenon_legend(difficulty),
        format_subtext(tables.load_discovery_tables().outcomes.format_citation()),
        SEPARATOR,
        show_legend_page.build_select(game.campaign, "Another Difficulty…", difficulty_options),
        show_legend_page.build_button(game.campaign, other_topic.title(), LegendArgument(difficulty, other_topic)),
        accent=Accent.VOID,
    )


def _format_card_legend(difficulty: int) -> ScreenPart:
    lines = [
        (
            t"**{row.id} · {row.name}**",
            f"⚫ Black: {tables.fill_text_template(row.black.summary, difficulty)}",
            f"🔴 Red: {tables.fill_text_template(row.red.summary, difficulty)}",
        )
        for row in tables.load_discovery_tables().outcomes.rows
    ]
    return [
        lines,
        format_subtext("Neighbours are the nearest team members on each side of the drawer, by /crew seating."),
    ]


def _format_phenomenon_legend(difficulty: int) -> ScreenPart:
    return [
        [
            t"### {table.title}",
            [
                t"{row.roll[0]}. **{row.name}**: {tables.fill_text_template(row.summary, difficulty)}"
                for row in table.rows
            ],
        ]
        for table in tables.load_discovery_tables().phenomena.values()
    ]


@control_handler("site.key", DiscoverySite, Role.ANYONE, StalenessPolicy.BROWSE)
def _show_site_legend(ctx: Context, site: DiscoverySite) -> Response:
    return build_legend_screen(ctx.game, site.difficulty)


@control_handler("site.key_page", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def show_legend_page(ctx: Context, _: Campaign, argument: LegendArgument) -> Response:
    return build_legend_screen(ctx.game, argument.difficulty, argument.topic)
