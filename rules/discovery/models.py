"""Saved site state. `cards` includes face-down cards, so players' screens use the projections."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.crew import Explorer
from rules.decisions import SkillCheck
from rules.discovery import tables
from rules.discovery.cards import Card
from rules.entity import IndexFields, SavedModel
from rules.flows import Decision, Effect, Flow
from rules.game import Game
from rules.references import ExplorerId, PlaceReference, WeakExplorerId
from rules.ships.stats import ShipTestTag
from rules.skills import Modifier
from rules.tables import make_row_id_validator
from rules.teams import TeamHost, TeamScope
from rules.worlds.models import get_ref_entity_id

HOURS_IN_DAY = 24

type SiteStage = Literal["secret", "rumour", "open", "left", "exhausted"]


class DealtCard(SavedModel):
    card: Card
    face_up: bool = False
    removed: bool = False
    drawn: bool = False

    @property
    def in_play(self) -> bool:
        return not (self.removed or self.drawn)


class CardDraw(SavedModel):
    card: Card
    who: WeakExplorerId


class SitePhenomenon(SavedModel):
    id: Annotated[str, make_row_id_validator(tables.load_phenomenon_rows)]
    variant: str = ""

    @property
    def type(self) -> tables.SitePhenomenonRow:
        return tables.load_phenomenon_rows()[self.id]

    @property
    def _variant(self) -> tables.PhenomenonVariant:
        return next(
            (variant for variant in self.type.variants if variant.id == self.variant),
            tables.PhenomenonVariant(id="", name=""),
        )

    @property
    def name(self) -> str:
        return f"{self.type.name} ({variant_name})" if (variant_name := self._variant.name) else self.type.name

    @property
    def summary(self) -> str:
        return self._variant.summary or self.type.summary

    @property
    def contact_effects(self) -> tables.EffectTemplates:
        return self._variant.contact or self.type.contact

    @property
    def exposure_effects(self) -> tables.EffectTemplates:
        """The effect templates for an additional exposure to this phenomenon."""
        return self.contact_effects or self.type.daily


class DiscoverySite(Flow, TeamHost):
    kind: ClassVar[str] = "site"

    name: str
    difficulty: int = Field(ge=1, le=tables.MAX_DIFFICULTY)
    stage: SiteStage = "secret"
    world: PlaceReference = ""  # a location reference; see `rules.worlds.repository`
    description: str = ""
    players: int | None = None  # player count to deal for; None uses the crew size
    augurs: bool = True  # whether the ship's augurs can assist the scan
    phenomena: list[SitePhenomenon] = []
    step: int = 0  # incremented by each deal, draw and departure, so duplicate presses are stale

    # State of the current deal.
    cards: list[DealtCard] = []
    absent: list[Card] = []  # the Insight cards that were out of the deck
    scanned: bool = False  # the scan was made or is no longer available
    analysts: list[WeakExplorerId] = []
    draws: list[CardDraw] = []

    # State of the current visit.
    team: list[ExplorerId] = []
    nominee: ExplorerId = ""  # id of the explorer nominated to draw
    committed: bool = False  # the team has drawn from this deal, so its membership is fixed
    hours: int = 0
    booked_days: int = 0
    met: list[str] = []  # once-per-visit hazards already applied, as "hazard.explorer_id"
    agility_damage: dict[WeakExplorerId, int] = {}

    def get_index_fields(self) -> IndexFields:
        is_open = self.stage == "open"
        return IndexFields(
            self.name,
            public=self.stage != "secret",
            open=is_open,
            waiting=is_open or bool(self.waiting),
            parent=get_ref_entity_id(self.world),
        )

    def get_team_ids(self) -> list[str]:
        return self.team

    def get_team_scope(self) -> TeamScope:
        return TeamScope(self.kind, self.world, self.id)

    @property
    def is_team_locked(self) -> bool:
        return self.committed

    @property
    def is_dealt(self) -> bool:
        """Whether cards have been dealt. Before that, players see at most the name, world and description."""
        return self.stage not in ("secret", "rumour")

    @property
    def cards_in_play(self) -> list[DealtCard]:
        return [dealt for dealt in self.cards if dealt.in_play]

    def list_team_members(self, game: Game) -> list[Explorer]:
        """Return the team in seating order, excluding explorers who have left the crew."""
        return [explorer for explorer in game.crew if explorer.id in self.team]

    def list_drawer_and_neighbours(self, game: Game, drawer_id: str) -> list[str]:
        """Return `drawer_id`, then the id of the nearest team member on each side, without duplicates."""
        member_ids = [member.id for member in self.list_team_members(game)]
        if drawer_id not in member_ids:
            return [drawer_id]
        drawer_index = member_ids.index(drawer_id)
        return list(
            dict.fromkeys([drawer_id, member_ids[drawer_index - 1], member_ids[(drawer_index + 1) % len(member_ids)]])
        )

    def list_phenomenon_modifiers(self, skill: str, *, aboard: bool = False) -> list[Modifier]:
        """Return the phenomena's modifiers to a `skill` test on the ground, or to a ship test if `aboard`."""
        return [
            Modifier(phenomenon.type.name, tables.get_difficulty_penalty(self.difficulty))
            for phenomenon in self.phenomena
            for penalty in phenomenon.type.penalties
            if penalty.aboard == aboard
            and penalty.applies_to(skill)
            and penalty.variant in ("", phenomenon.variant)
            and (not penalty.after_days or self.hours > penalty.after_days * HOURS_IN_DAY)
        ]

    def prepare_decision(self, decision: Decision) -> Decision:
        if not isinstance(decision, SkillCheck):
            return decision
        aboard = decision.aboard or ShipTestTag.ABOARD in decision.tags
        on_ground = not aboard and len(decision.only) == 1 and decision.only[0] in self.team
        modifiers_by_skill = {
            skill: self.list_phenomenon_modifiers(skill, aboard=not on_ground) for skill in decision.skills
        }
        if on_ground and "Agility" in modifiers_by_skill and (damage := self.agility_damage.get(decision.only[0])):
            modifiers_by_skill["Agility"].append(Modifier("Agility damage", -damage))
        return decision.model_copy(
            update={
                "skill_modifiers": {skill: modifiers for skill, modifiers in modifiers_by_skill.items() if modifiers}
            }
        )


class SiteEffect(Effect):
    """Base class for an effect that can run only in a site's own flow."""

    def apply(self, game: Game, flow: Flow) -> Iterable[Effect] | None:
        assert isinstance(flow, DiscoverySite)
        return self.apply_to_site(game, flow)

    def apply_to_site(self, game: Game, site: DiscoverySite) -> Iterable[Effect] | None:
        raise NotImplementedError
