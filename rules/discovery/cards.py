"""Playing cards and the campaign's deck. A card is saved as its rank and suit, such as "10♠"."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from pydantic import Field

from rules.entity import Entity
from rules.errors import UserError
from rules.game import Game

type Card = Annotated[str, Field(pattern=r"^([2-9JQKA]|10)[♠♣♥♦]$")]

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = {"♠": "Spades", "♣": "Clubs", "♥": "Hearts", "♦": "Diamonds"}
CARDS: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
_RANK_NAMES = {"J": "Jack", "Q": "Queen", "K": "King", "A": "Ace"}


class DiscoveryDeck(Entity):
    kind: ClassVar[str] = "discovery_deck"

    taken: list[Card] = []  # cards that are out of the deck because they were won as Insight cards


def get_rank(card: Card) -> str:
    return card[:-1]


def get_suit(card: Card) -> str:
    return card[-1]


def is_black(card: Card) -> bool:
    return get_suit(card) in "♠♣"


def get_rank_name(card: Card) -> str:
    return _RANK_NAMES.get(get_rank(card), get_rank(card))


def format_card(card: Card) -> str:
    return f"{get_rank_name(card)} of {SUITS[get_suit(card)]}"


def list_cards_except(excluded: Collection[Card]) -> list[Card]:
    return [card for card in CARDS if card not in excluded]


def restore_cards(game: Game, cards: Collection[Card]) -> None:
    """Return the Insight `cards` to the deck for later deals. Explorers keep the cards they hold."""
    deck = game.entities.get_singleton(DiscoveryDeck)
    if not (restored := [card for card in deck.taken if card in cards]):
        raise UserError("Those cards are in the deck already.")
    deck.taken = [card for card in deck.taken if card not in restored]
    game.log_note(f"Back in the discovery deck: {', '.join(map(format_card, restored))}")
