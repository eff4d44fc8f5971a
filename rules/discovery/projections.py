"""The players' projection of a site, and draw probabilities computed from it alone."""

from dataclasses import dataclass, replace
from fractions import Fraction

from rules.discovery import tables
from rules.discovery.cards import Card, is_black, list_cards_except
from rules.discovery.models import DiscoverySite, SiteStage
from rules.game import Game
from rules.worlds.repository import resolve_ref

type VisibleCard = Card | None
"""A face-up card, or None for a face-down card."""


@dataclass(frozen=True, slots=True)
class CardSpreadProjection:
    """A site's cards as players see them."""

    in_play: tuple[VisibleCard, ...] = ()
    removed: tuple[VisibleCard, ...] = ()
    drawn: tuple[Card, ...] = ()
    absent: tuple[Card, ...] = ()

    @property
    def face_up(self) -> list[Card]:
        return [card for card in self.in_play if card]

    @property
    def face_down_count(self) -> int:
        return self.in_play.count(None)

    @property
    def black_chance(self) -> Fraction:
        """The probability that the next draw is black. A face-down card may equally be any unseen card."""
        if not self.in_play:
            return Fraction(0)
        unseen = list_cards_except([card for card in (*self.in_play, *self.removed, *self.drawn, *self.absent) if card])
        expected_black_count = Fraction(self.face_down_count * sum(map(is_black, unseen)), len(unseen))
        return (sum(map(is_black, self.face_up)) + expected_black_count) / len(self.in_play)

    def without_card(self, card: VisibleCard) -> CardSpreadProjection:
        """Return a copy of this spread with `card` removed from play."""
        remaining = list(self.in_play)
        remaining.remove(card)
        return replace(self, in_play=tuple(remaining), removed=(*self.removed, card))

    @property
    def worst_red_card(self) -> Card | None:
        red_cards = (card for card in self.face_up if not is_black(card))
        return max(red_cards, key=lambda card: tables.get_colour_outcome(card).severity, default=None)


@dataclass(frozen=True, slots=True)
class SitePhenomenonProjection:
    name: str
    summary: str  # filled in for the site's Difficulty


@dataclass(frozen=True, slots=True)
class SiteProjection:
    """A site as players see it.

    A rumour has no `difficulty`, cards or phenomena. `world` is a display name, empty if the world is not revealed.
    """

    id: str
    name: str
    stage: SiteStage
    world: str
    description: str
    difficulty: int = 0
    spread: CardSpreadProjection = CardSpreadProjection()
    phenomena: tuple[SitePhenomenonProjection, ...] = ()


def format_percent(chance: Fraction) -> str:
    """Return `chance` as a whole percentage. Only exactly 0 or 1 gives "0%" or "100%"."""
    return f"{round(chance * 100) if chance in (0, 1) else min(99, max(1, round(chance * 100)))}%"


def project_spread(site: DiscoverySite) -> CardSpreadProjection:
    return CardSpreadProjection(
        in_play=tuple(dealt_card.card if dealt_card.face_up else None for dealt_card in site.cards_in_play),
        removed=tuple(
            dealt_card.card if dealt_card.face_up else None for dealt_card in site.cards if dealt_card.removed
        ),
        drawn=tuple(draw.card for draw in site.draws),
        absent=tuple(site.absent),
    )


def project_site(game: Game, site: DiscoverySite) -> SiteProjection:
    location = resolve_ref(game, site.world)
    public_fields = (
        site.id,
        site.name,
        site.stage,
        location.place.name if location and location.place.revealed else "",
        site.description,
    )
    if not site.is_dealt:
        return SiteProjection(*public_fields)
    return SiteProjection(*public_fields, site.difficulty, project_spread(site), project_phenomena(site))


def project_phenomena(site: DiscoverySite) -> tuple[SitePhenomenonProjection, ...]:
    return tuple(
        SitePhenomenonProjection(phenomenon.name, tables.fill_text_template(phenomenon.summary, site.difficulty))
        for phenomenon in site.phenomena
    )


def list_visible_sites(game: Game, world: str) -> list[SiteProjection]:
    """Return the public sites on `world`, newest first, or on all its worlds if it is a system id."""
    parent_id, _, location_id = world.partition(".")
    sites = game.entities.find_all(DiscoverySite, parent=parent_id, public=True) if parent_id else []
    return [project_site(game, site) for site in sites if not location_id or site.world == world]
