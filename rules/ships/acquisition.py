"""Acquisition Tests: a d100 against Profit Factor."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from rules.crew import Explorer, Role
from rules.decisions import Choice, ChoiceOption
from rules.fate import reroll_failure
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.references import ExplorerId, WeakExplorerId
from rules.ships.tables import ESSENTIAL_KINDS, ComponentType
from rules.skill_tests import SkillTestRequest, list_modifiers, resolve_test
from rules.skills import Modifier, SkillResult
from rules.tables import Catalogue, CatalogueRow, TableModel, load_table

ACQUISITION_SKILL, DYNASTY_TAKER_NAME = "Acquisition", "The dynasty"
COMMERCE_PER_DEGREE = 2


class AcquisitionGradeEntry(CatalogueRow):
    modifier: int


class AcquisitionTables(TableModel):
    """Acquisition Test modifiers. Entry ids are snake_case names, such as "very_rare" and "best"."""

    availability: Catalogue[AcquisitionGradeEntry]
    scale: Catalogue[AcquisitionGradeEntry]
    craftsmanship: Catalogue[AcquisitionGradeEntry]
    component_scale: dict[str, int]  # keyed by component kind


@cache
def load_acquisition_tables() -> AcquisitionTables:
    return load_table(__package__, "acquisition", AcquisitionTables)


def build_acquisition_modifiers(
    availability: str, scale: str = "standard", craftsmanship: str = "common", commerce: int = 0
) -> list[Modifier]:
    """Return the non-zero modifiers for the given availability, scale and craftsmanship ids.

    `commerce` is the degrees by which an opposed Commerce test was won; negative if it was lost.
    """
    table = load_acquisition_tables()
    rows = table.availability[availability], table.scale[scale], table.craftsmanship[craftsmanship]
    terms = [Modifier(row.name, row.modifier) for row in rows] + [Modifier("Commerce", commerce * COMMERCE_PER_DEGREE)]
    return [term for term in terms if term.value]


def get_component_availability(component: ComponentType) -> str:
    if component.origin != "standard":
        return "extremely_rare" if component.origin == "archeotech" else "near_unique"
    rarity_index = component.points - (component.kind not in ESSENTIAL_KINDS)
    return ("scarce", "rare", "very_rare")[max(0, min(rarity_index, 2))]


def build_component_acquisition_modifiers(component: ComponentType, craftsmanship: str = "common") -> list[Modifier]:
    """Return the Acquisition Test modifiers for `component`. Its kind replaces the Scale modifier."""
    scale = load_acquisition_tables().component_scale.get(component.kind, 0)
    terms = build_acquisition_modifiers(get_component_availability(component), craftsmanship=craftsmanship)
    return [*terms, Modifier(component.kind.label, scale)] if scale else terms


def build_acquisition_request(game: Game, modifiers: Iterable[Modifier], description: str = "") -> SkillTestRequest:
    """Return the request for a test of Profit Factor. The usual cap on modifiers does not apply."""
    profit_factor = game.dynasty.profit_factor
    return SkillTestRequest(
        ACQUISITION_SKILL,
        base_target=profit_factor,
        modifiers=list(modifiers),
        is_capped=False,
        taker_name=DYNASTY_TAKER_NAME,
        reason=f"{description}: Profit Factor {profit_factor}",
    )


def get_acquisition_target(game: Game, modifiers: Iterable[Modifier]) -> int:
    """Return Profit Factor plus `modifiers` and those of the dynasty's location."""
    request = build_acquisition_request(game, modifiers)
    return game.dynasty.profit_factor + sum(modifier.value for modifier in list_modifiers(game, request))


def roll_acquisition_test(
    game: Game, description: str, modifiers: Iterable[Modifier], roll: int | None = None
) -> SkillResult:
    """Roll an Acquisition Test and log it publicly. `roll`, if given, is a manually rolled d100."""
    return resolve_test(game, build_acquisition_request(game, modifiers, description), roll)


class AcquisitionTest(Effect):
    """Effect that rolls an Acquisition Test for `what`, then runs `passed` or `failed`.

    `buyer`, or else the current explorer or the Captain, may spend a Fate Point to re-roll a failure.
    """

    do: str = "acquisition"

    what: str
    modifiers: list[Modifier]
    roll: int | None = None  # a d100 rolled by hand
    passed: Effects = []
    failed: Effects = []
    buyer: WeakExplorerId = ""

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        named_buyer = next((explorer for explorer in game.crew if explorer.id == self.buyer), None)
        buyer = named_buyer or game.current_explorer or game.captain
        flow.last = roll_acquisition_test(
            game, self.what + ", rolled by hand" * bool(self.roll), self.modifiers, self.roll
        )
        if flow.last.passed:
            yield from self.passed
        elif buyer and buyer.fate and get_acquisition_target(game, self.modifiers) > 0:
            options = [
                ChoiceOption(label="Spend a Fate Point", then=[RerollAcquisition(buyer=buyer.id, test=self)]),
                ChoiceOption(label="Accept it", then=self.failed),
            ]
            yield Choice(
                prompt=f"{self.what}: the Acquisition Test failed. Re-roll it?",
                by=Role.EXPLORER,
                only=[buyer.id],
                options=options,
            )
        else:
            yield from self.failed


class RerollAcquisition(Effect):
    do: str = "acquisition.reroll"

    buyer: ExplorerId
    test: AcquisitionTest

    def list_skip_effects(self, game: Game, flow: Flow) -> Effects:
        return self.test.failed

    def apply(self, game: Game, flow: Flow) -> Effects:
        buyer, test = game.entities.get(Explorer, self.buyer), self.test
        if not (buyer and buyer.fate):
            game.log_note("No Fate Point is left, so the roll stands")
            return test.failed
        if not (rolled := reroll_failure(game, buyer, ACQUISITION_SKILL, get_acquisition_target(game, test.modifiers))):
            return test.failed
        flow.last = replace(rolled.result, who="")
        game.log_events(SkillTestEvent(result=flow.last, by=DYNASTY_TAKER_NAME, why=f"{test.what}, re-rolled"))
        return test.passed if flow.last.passed else test.failed
