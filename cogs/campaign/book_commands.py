"""`/campaign books`: the supplements that a campaign uses."""

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import Accent, PrivateScreen, Section, format_subtext
from rules.books import Book, sort_books
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign

_BOOK_CONTENTS = {
    Book.INTO_THE_STORM: "Hulls and components",
    Book.BATTLEFLEET_KORONUS: "Hulls, components, torpedoes, attack craft, nova cannons and enemy fleets",
    Book.HOSTILE_ACQUISITIONS: "Components",
    Book.KORONUS_BESTIARY: "Plants, beasts and primitive species",
    Book.SOUL_REAVER: "Dark Eldar ships",
}


class BookCog(SubcommandCog):
    """`/campaign books`."""

    parent_group_name = "campaign"

    @slash_command("books", Role.GM)
    def show_books(self, ctx: Context) -> Response:
        """Choose the supplements that the shipyard and the generators use."""
        return _build_books_screen(ctx.game)


def _build_books_screen(game: Game) -> PrivateScreen:
    campaign = game.campaign
    sections = []
    for book in Book:
        is_enabled = book in campaign.books
        button = (_disable_book if is_enabled else _enable_book).build_button(
            campaign, "Switch off" if is_enabled else "Switch on", book
        )
        state_text = "on" if is_enabled else "off"
        sections.append(Section(t"**{book.label}**: {state_text}\n-# {_BOOK_CONTENTS[book]}", button))
    return PrivateScreen(
        t"### Books",
        "The core rules, Stars of Inequity, Drydock, planetary traits, warp travel and discovery sites are always on.",
        sections,
        format_subtext(
            "Switching a book off keeps everything that already uses it. The numbers from these books are second-hand."
        ),
        accent=Accent.SECRET,
    )


@control_handler("campaign.enable_book", Campaign, Role.GM, StalenessPolicy.SHARED)
def _enable_book(ctx: Context, campaign: Campaign, book: Book) -> Response:
    if book not in campaign.books:
        campaign.books = sort_books([*campaign.books, book])
        ctx.game.log_note(f"{book.label} is switched on")
    return _build_books_screen(ctx.game)


@control_handler("campaign.disable_book", Campaign, Role.GM, StalenessPolicy.SHARED)
def _disable_book(ctx: Context, campaign: Campaign, book: Book) -> Response:
    if book in campaign.books:
        campaign.books.remove(book)
        ctx.game.log_note(f"{book.label} is switched off")
    return _build_books_screen(ctx.game)
