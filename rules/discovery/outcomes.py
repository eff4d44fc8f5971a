"""Effects that draw a card, apply its outcome and close the site."""

from collections.abc import Iterator

from rules.combinators import group_decisions
from rules.crew import Explorer, InsightCard
from rules.decisions import Choice
from rules.discovery import tables
from rules.discovery.cards import DiscoveryDeck, format_card, is_black
from rules.discovery.models import HOURS_IN_DAY, CardDraw, DiscoverySite, SiteEffect
from rules.effects import AdvanceDays, ExplorerEffect
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.references import ExplorerId
from rules.teams import land_team


class DrawCard(SiteEffect):
    do: str = "discovery.draw"

    who: ExplorerId
    slot: int | None = None  # index in `site.cards` of a card that the GM chose; None for a random draw

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Effects:
        if site.stage != "open" or not site.cards_in_play:
            return []
        forced_card = None if self.slot is None else site.cards[self.slot]
        dealt_card = forced_card if forced_card and forced_card.in_play else game.dice.pick_one(site.cards_in_play)
        dealt_card.drawn = dealt_card.face_up = True
        card, difficulty = dealt_card.card, site.difficulty
        site.draws.append(CardDraw(card=card, who=self.who))
        site.recent = []
        title = f"{'⚫' if is_black(card) else '🔴'} {format_card(card)}: {tables.get_outcome_row(card).name}"
        game.log_events(
            HeadlineEvent(
                who=self.who, title=title, summary=tables.format_card_effect(card, difficulty), emblem=f"card:{card}"
            )
        )
        affected_ids, side = site.list_drawer_and_neighbours(game, self.who), tables.get_colour_outcome(card)
        effects = tables.build_effects(side.drawer, difficulty, self.who, affected_ids)
        for explorer_id in affected_ids:
            for effect in tables.build_effects(side.each, difficulty, explorer_id):
                effects.append(_restrict_training(game.entities.require(Explorer, explorer_id), effect))
        if is_black(card):
            site.stage = "exhausted"
            land_team(game, site, site.team)
            effects.append(AddVisitDays())
        return group_decisions(effects)


def _restrict_training(explorer: Explorer, effect: Effect) -> Effect:
    """Return `effect`, with only the least trained skills if it is a choice of training and `explorer` lists skills."""
    if not (isinstance(effect, Choice) and explorer.profile.skills):
        return effect
    levels = [
        -1 if (training := explorer.get_training(advance.skill)) is None else training
        for advance in effect.list_outcome_effects()
        if isinstance(advance, GainSkillAdvance)
    ]
    if not levels:
        return effect
    options = [option for option, level in zip(effect.options, levels, strict=True) if level == min(levels)]
    return effect.model_copy(update={"options": options})


class AddVisitDays(SiteEffect):
    """Effect that advances the calendar by the visit's whole days. Remaining hours are not counted."""

    do: str = "discovery.book_time"

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterator[Effect]:
        if (days := site.hours // HOURS_IN_DAY - site.booked_days) > 0:
            site.booked_days += days
            yield AdvanceDays(days=days, why=f"at {site.name}")


class GainInsight(ExplorerEffect, SiteEffect):
    """Effect that moves the card just drawn from the deck to the explorer's sheet."""

    do: str = "discovery.insight"

    skills: list[str]

    def apply_to_site(self, game: Game, site: DiscoverySite) -> None:
        card, deck = site.draws[-1].card, game.entities.get_singleton(DiscoveryDeck)
        if card not in deck.taken:  # the same card can be dealt at two open sites
            deck.taken.append(card)
        for explorer in self.iter_targets(game, site):
            explorer.insights.append(InsightCard(card=card, skills=self.skills, degrees=site.difficulty))
            game.log_note(f"Keeps the {format_card(card)} as an Insight card", explorer_id=explorer.id)


class GainSkillAdvance(ExplorerEffect):
    """Effect that grants a free advance in `skill`, which raises a derived target number and clears a typed one.

    First and later advances add different amounts, so the player re-enters a typed target.
    """

    do: str = "discovery.train"

    skill: str

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.iter_targets(game, flow):
            advance_count = explorer.training.get(self.skill, 0)
            explorer.training[self.skill] = game.log_change(
                f"Free advances in {self.skill}", advance_count, advance_count + 1, explorer_id=explorer.id
            )
            if target := explorer.skills.pop(self.skill, None):
                is_derived = explorer.has_known_target(self.skill)
                next_step = "It now follows the sheet" if is_derived else "Its next test asks for the new target"
                game.log_note(f"{self.skill} was {target}. {next_step}", explorer_id=explorer.id)
