"""The screen that shows which Insight cards are out of the deck, and the controls that restore them."""

from functools import partial

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import SEPARATOR, Accent, ImageSpec, PrivateScreen, ScreenPart, SelectOption, format_count, format_subtext
from cogs.discovery_cards.images import render_deck_image
from cogs.discovery_cards.legend_views import LegendArgument, show_legend_page
from rules.crew import Role
from rules.discovery import cards, tables
from rules.game import Game
from rules.models import Campaign


def build_deck_screen(game: Game) -> PrivateScreen:
    taken_cards = sorted(game.entities.get_singleton(cards.DiscoveryDeck).taken, key=cards.CARDS.index)
    remaining_cards = cards.list_cards_except(taken_cards)
    black_count = sum(map(cards.is_black, remaining_cards))
    red_count = len(remaining_cards) - black_count
    count_text = f"{format_count(len(remaining_cards), 'card')}: {black_count} black and {red_count} red"
    holders = {
        card: [explorer.name for explorer in game.crew if any(insight.card == card for insight in explorer.insights)]
        for card in taken_cards
    }
    taken_options = [
        SelectOption(card, tables.format_card_title(card), ", ".join(holders[card][:3]) or "spent")
        for card in taken_cards
    ]
    taken_section: ScreenPart = format_subtext("No Insight card has been taken.")
    if taken_options:
        taken_lines = [t"- {option.label}: {option.description}" for option in taken_options]
        taken_section = [t"**Taken as Insight cards**", taken_lines]
    restore_select = _restore_deck.build_select(
        game.campaign, "Return cards to the deck…", taken_options, "some", max_values=len(taken_options)
    )
    return PrivateScreen(
        t"## The discovery deck",
        t"**{count_text}**",
        ImageSpec(partial(render_deck_image, taken_cards), f"The deck laid out by suit, with {count_text}."),
        taken_section,
        SEPARATOR,
        restore_select if game.is_gm else None,
        show_legend_page.build_button(game.campaign, "Card key", LegendArgument(1, "cards")),
        _restore_deck.build_button(game.campaign, "Restore the deck") if taken_options and game.is_gm else None,
        accent=Accent.VOID,
    )


@control_handler("site.restore", Campaign, Role.GM, StalenessPolicy.SHARED)
def _restore_deck(ctx: Context, _: Campaign, _select_id: str, selected_cards: list[cards.Card]) -> Response:
    ctx.journal_title = "Discovery deck changed"
    cards.restore_cards(ctx.game, selected_cards or cards.CARDS)
    return build_deck_screen(ctx.game)
