"""Dealing, and revealing cards before a draw: the orbital scan and the team's analyses."""

from collections.abc import Iterator

from rules import teams
from rules.crew import DEFAULT_CREW_SIZE, Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.discovery import tables
from rules.discovery.cards import DiscoveryDeck, list_cards_except
from rules.discovery.models import HOURS_IN_DAY, DealtCard, DiscoverySite, SiteEffect
from rules.discovery.phenomena import ApplySiteHazards
from rules.discovery.projections import VisibleCard, format_percent, project_spread
from rules.flows import Effect, Effects
from rules.formatting import format_count
from rules.game import Game
from rules.references import ExplorerId
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTestTag
from rules.skills import EXPLORATION_SKILLS


class ScanCheck(SkillCheck):
    do: str = "discovery.scan"


class AnalysisCheck(SkillCheck):
    do: str = "discovery.analysis"


class AnalysisRewardChoice(Choice):
    do: str = "discovery.finding"


OPTIONAL_DECISION_TYPES = ScanCheck | AnalysisCheck | AnalysisRewardChoice
"""Decisions that are discarded when the team takes another action."""


class DealCards(SiteEffect):
    do: str = "discovery.deal"

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Effects:
        if site.stage == "left":  # the team left while this deal was queued behind a test
            return []
        site.absent = list(game.entities.get_singleton(DiscoveryDeck).taken)
        card_count, is_first_deal = get_deal_size(game, site), not site.is_dealt
        site.cards = [
            DealtCard(card=card) for card in game.dice.pick_distinct(list_cards_except(site.absent), card_count)
        ]
        site.stage, site.step = "open", site.step + 1
        site.scanned, site.committed, site.analysts, site.draws, site.recent = False, False, [], [], []
        game.log_note(f"The deck is shuffled, and {card_count} cards are dealt")
        if is_first_deal:
            add_landed_explorers(game, site)
        return [ApplySiteHazards(), OfferScan()]


class OfferScan(SiteEffect):
    do: str = "discovery.offer_scan"

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        if site.scanned or site.stage != "open":
            return
        augur_note = "" if site.augurs and get_flagship(game).has_working_augurs else ", with no help from the augurs"
        yield ScanCheck(
            prompt=f"Scan the site from orbit{augur_note}",
            skills=["Scrutiny"],
            difficulty=tables.get_difficulty_penalty(site.difficulty),
            aboard=True,
            tags=[ShipTestTag.DETECTION] if site.augurs else [],
            then=[ResolveScan()],
        )


class ResolveScan(SiteEffect):
    do: str = "discovery.scanned"

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        site.scanned = True
        if site.passed:
            yield RevealCards(count=1 + site.degrees // 2)
        else:
            game.log_note("The scan shows nothing")


class RevealCards(SiteEffect):
    """Effect that turns `count` cards face up. The deal is random, so it takes the leftmost ones."""

    do: str = "discovery.reveal"

    count: int = 1

    def apply_to_site(self, game: Game, site: DiscoverySite) -> None:
        revealed = [dealt_card for dealt_card in site.cards_in_play if not dealt_card.face_up][: self.count]
        for dealt_card in revealed:
            dealt_card.face_up = True
        if revealed:
            game.log_note(
                f"Revealed: {', '.join(tables.format_card_title(dealt_card.card) for dealt_card in revealed)}"
            )


class RemoveCard(SiteEffect):
    do: str = "discovery.remove"

    slot: int

    def apply_to_site(self, game: Game, site: DiscoverySite) -> None:
        dealt_card = site.cards[self.slot]
        if dealt_card.in_play and len(site.cards_in_play) > 1:
            dealt_card.removed = True


class OfferAnalysis(SiteEffect):
    do: str = "discovery.offer_analysis"

    who: ExplorerId

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        if site.stage != "open":
            return
        hours = get_analysis_hours(site)
        record_effect = RecordAnalysis(who=self.who, hours=hours)
        yield AnalysisCheck(
            prompt=f"Analyse the site, which takes {format_duration(hours)}",
            only=[self.who],
            skills=list(EXPLORATION_SKILLS),
            difficulty=tables.get_difficulty_penalty(site.difficulty),
            passed=[record_effect, OfferAnalysisReward(who=self.who)],
            failed=[record_effect],
            then=[ApplySiteHazards(day=hours >= HOURS_IN_DAY)],
        )


class RecordAnalysis(SiteEffect):
    do: str = "discovery.analysed"

    who: ExplorerId
    hours: int

    def apply_to_site(self, game: Game, site: DiscoverySite) -> None:
        site.analysts.append(self.who)
        site.hours += self.hours
        game.log_note(f"The analysis took {format_duration(self.hours)}", explorer_id=self.who)


class OfferAnalysisReward(SiteEffect):
    do: str = "discovery.offer_finding"

    who: ExplorerId

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        indexed_cards = [
            (card_index, dealt_card) for card_index, dealt_card in enumerate(site.cards) if dealt_card.in_play
        ]
        face_down = [card_index for card_index, dealt_card in indexed_cards if not dealt_card.face_up]
        options = [ChoiceOption(label="Reveal a card", then=[RevealCards()])] if face_down else []
        if len(indexed_cards) > 1:
            face_up_cards = [
                (card_index, dealt_card.card) for card_index, dealt_card in indexed_cards if dealt_card.face_up
            ]
            for card_index, card in sorted(
                face_up_cards, key=lambda pair: -tables.get_colour_outcome(pair[1]).severity
            ):
                options.append(_build_removal_option(site, card_index, card))
            options += [_build_removal_option(site, card_index, None) for card_index in face_down[-1:]]
        if options:
            options.append(ChoiceOption(label="Change no cards"))
            yield AnalysisRewardChoice(
                prompt="The analysis succeeded: reveal a card, or remove one",
                by=Role.EXPLORER,
                only=[self.who],
                options=options,
            )


def _build_removal_option(site: DiscoverySite, card_index: int, card: VisibleCard) -> ChoiceOption:
    name = tables.format_card_title(card) if card else "a face-down card"
    odds = format_percent(project_spread(site).without_card(card).black_chance)
    return ChoiceOption(label=f"Remove {name} → {odds} black", then=[RemoveCard(slot=card_index)])


def get_deal_size(game: Game, site: DiscoverySite) -> int:
    """Return the number of cards in a deal made now: one for each player, plus one."""
    return (site.players or len(game.crew) or DEFAULT_CREW_SIZE) + 1


def add_landed_explorers(game: Game, site: DiscoverySite) -> None:
    """Add the explorers who are already on the world of `site` to its team."""
    for explorer in teams.list_landed_explorers(game, site) if site.world else ():
        if explorer.id not in site.team:
            teams.move_to_host(game, explorer, site)
            game.log_note("Is already on this world, and joins the team", explorer_id=explorer.id)


def get_analysis_hours(site: DiscoverySite) -> int:
    return HOURS_IN_DAY if site.analysts else site.difficulty


def format_duration(hours: int) -> str:
    parts = zip(divmod(hours, HOURS_IN_DAY), ("day", "hour"), strict=True)
    return " and ".join(format_count(count, unit) for count, unit in parts if count) or "no time"


def has_mandatory_decision(site: DiscoverySite) -> bool:
    """Return whether `site` has a pending decision that cannot be skipped, such as a red card's tests."""
    return any(not isinstance(decision, OPTIONAL_DECISION_TYPES) for decision in site.waiting)


def cancel_optional_decisions(site: DiscoverySite) -> Effects:
    """Cancel any pending scan or analysis, and return the effects that must still run.

    A failure that was already rolled is final, so its effects are included.
    """
    cancelled = [decision for decision in site.waiting if isinstance(decision, OPTIONAL_DECISION_TYPES)]
    site.waiting = [decision for decision in site.waiting if not isinstance(decision, OPTIONAL_DECISION_TYPES)]
    remaining_effects: Effects = []
    for decision in cancelled:
        if isinstance(decision, SkillCheck) and decision.setback:
            site.last = decision.setback
            remaining_effects += [*decision.failed, *decision.then]
    if not site.waiting:
        remaining_effects, site.agenda = [*remaining_effects, *site.agenda], []
    return remaining_effects
