"""The one path of every d100 test: base target, modifiers from providers, the cap, the roll and the result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rules import ability_modifiers
from rules.characters.character import Character
from rules.characters.characteristics import CHARACTERISTIC_NAMES, find_characteristic
from rules.characters.tables import find_skill_row, get_skill_characteristic
from rules.crew import Explorer
from rules.flows import import_rule_modules
from rules.formatting import format_count, format_modifiers, join_with_commas
from rules.game import Game
from rules.log_events import SkillTestEvent
from rules.skills import MAX_TOTAL_MODIFIER, Modifier, SkillResult, evaluate_test, sum_modifiers

FATIGUE_PENALTY = -10
ASSISTANCE_BONUS, MAX_HELPERS = 10, 2
SHIP_TEST_TAG = "ship_test"  # a test of the ship's own systems, which its crew could take
FATE_REROLL_TAG = "fate_reroll"
ASHORE_TAG = "ashore"  # a test made off the ship, even if its taker has no recorded location


@dataclass(frozen=True, slots=True)
class SkillTestRequest:
    """A test of `skill` by `character`, or by someone with no sheet whose target is `base_target`."""

    skill: str
    character: Character | None = None
    base_target: int | None = None  # outranks the character's own
    modifiers: Sequence[Modifier] = ()  # of the task itself; providers add those of the character and location
    tags: Sequence[str] = ()  # what the test is for, such as "fear" or "poison"
    secret: bool = False
    hidden_modifiers: Sequence[Modifier] = ()  # if there are any, players see only the roll and whether it passed
    helper_count: int = 0
    is_opposed: bool = False
    ship_id: str = ""  # the ship of a ship test, if it is not the flagship
    uses_providers: bool = True  # false for a target that nothing in the campaign modifies
    is_capped: bool = True
    taker_name: str = ""  # logged for a taker who is not an explorer
    reason: str = ""  # logged before the modifiers
    item_id: str = ""  # the item that it is made with; if blank, the taker's best tool for `skill`

    @property
    def explorer_id(self) -> str:
        """The id of `character` if it is an explorer, else blank."""
        return self.character.id if isinstance(self.character, Explorer) else ""


@dataclass(frozen=True, slots=True)
class TargetNumber:
    """A base target and the named modifiers to it. `base_notes` explain how `base` differs from a trained score."""

    base: int
    modifiers: Sequence[Modifier]
    hidden_modifiers: Sequence[Modifier] = ()
    base_notes: Sequence[str] = ()
    is_capped: bool = True

    @property
    def total(self) -> int:
        """The number to roll against, with the modifiers capped."""
        modifiers = (*self.modifiers, *self.hidden_modifiers)
        return self.base + (sum_modifiers(modifiers) if self.is_capped else sum(term.value for term in modifiers))

    def format_terms(self) -> str:
        """Return the terms that players may see, such as "untrained, Fatigue -10"."""
        exceeds_cap = self.is_capped and abs(sum(term.value for term in self.modifiers)) > MAX_TOTAL_MODIFIER
        cap_text = f"modifiers limited to {sum_modifiers(self.modifiers):+}" * exceeds_cap
        return join_with_commas(*self.base_notes, format_modifiers(self.modifiers), cap_text)


@dataclass(frozen=True, slots=True)
class RolledTest:
    """The result of a test, and an `explanation` of its terms that players may see."""

    result: SkillResult
    explanation: str


type ModifierProvider = Callable[[Game, SkillTestRequest], Iterable[Modifier]]

type ResultAdjuster = Callable[[Game, SkillTestRequest, RolledTest], RolledTest]

_PROVIDERS: list[ModifierProvider] = []
_ADJUSTERS: list[ResultAdjuster] = []


def result_adjuster(adjuster: ResultAdjuster) -> ResultAdjuster:
    """Register `adjuster`, which may change the result of every test that uses providers, before bonus degrees."""
    _ADJUSTERS.append(adjuster)
    return adjuster


def modifier_provider(provider: ModifierProvider) -> ModifierProvider:
    """Register `provider`, so that it is asked for its modifiers to every test."""
    _PROVIDERS.append(provider)
    return provider


@modifier_provider
def _iter_character_modifiers(game: Game, request: SkillTestRequest) -> Iterable[Modifier]:
    if not (character := request.character):
        return
    is_tireless = character.profile.has_ability("Duty Unto Death") or character.find_condition("frenzied")
    if character.fatigue and not (is_tireless and "combat" in request.tags):
        yield Modifier("Fatigue", FATIGUE_PENALTY)
    yield from ability_modifiers.list_ability_modifiers(character, request.skill, request.tags)
    yield from ability_modifiers.list_condition_modifiers(character, request.skill, request.tags)


def list_modifiers(game: Game, request: SkillTestRequest) -> list[Modifier]:
    """Return the visible, non-zero modifiers of `request`.

    A provided modifier is omitted if `request.modifiers` has one with its reason: a pending check can hold a copy.
    """
    import_rule_modules()
    counted_reasons = {modifier.reason for modifier in request.modifiers}
    # Sorted, so that the order of the terms does not depend on the order of imports.
    providers = sorted(_PROVIDERS, key=lambda provider: provider.__module__) if request.uses_providers else []
    provided = [
        term for provider in providers for term in provider(game, request) if term.reason not in counted_reasons
    ]
    assistance = Modifier("assistance", ASSISTANCE_BONUS * min(request.helper_count, MAX_HELPERS))
    return [modifier for modifier in (*request.modifiers, assistance, *provided) if modifier.value]


def build_target(game: Game, request: SkillTestRequest) -> TargetNumber | None:
    """Return the target number of `request`, or None if its base target is unknown."""
    base, base_notes = request.base_target, []
    if base is None and request.character:
        base = request.character.get_base_target(request.skill)
        base_notes = _list_base_notes(request.character, request.skill)
    if base is None:
        return None
    return TargetNumber(base, list_modifiers(game, request), request.hidden_modifiers, base_notes, request.is_capped)


def _list_base_notes(character: Character, skill: str) -> list[str]:
    notes = []
    if find_skill_row(skill) and not character.is_trained(skill):
        notes.append("untrained" if character.has_known_target(skill) else "assumed untrained")
    if loss := (character.get_sheet_target(skill) or 0) - (character.get_base_target(skill) or 0):
        notes.append(f"{CHARACTERISTIC_NAMES[get_skill_characteristic(skill) or '']} damage -{loss}")
    return notes


def list_bonus_degrees(request: SkillTestRequest) -> list[Modifier]:
    """Return the degrees that a pass of `request` gains from assistance, talents and Unnatural characteristics."""
    terms = [Modifier("assistance", 1)] * bool(request.helper_count)
    if character := request.character:
        if name := ability_modifiers.find_ability(character, "bonus_degree", request.skill, request.tags):
            terms.append(Modifier(name, 1))
        characteristic = find_characteristic(request.skill) if request.is_opposed else None
        if characteristic and (multiplier := character.profile.get_multiplier(characteristic)) > 1:
            terms.append(Modifier(f"Unnatural {CHARACTERISTIC_NAMES[characteristic]}", multiplier))
    return terms


def add_degrees(result: SkillResult, degrees: int) -> SkillResult:
    """Return `result` with `degrees` more degrees if it is a pass, and unchanged otherwise."""
    return replace(result, degrees=result.degrees + degrees) if result.passed else result


def find_immunity(character: Character | None, tags: Sequence[str], skill: str = "") -> str | None:
    """Return the name of a talent or trait that exempts `character` from a test with `tags`, or None."""
    return ability_modifiers.find_ability(character, "immunity", skill, tags) if character else None


def adjust_result(game: Game, request: SkillTestRequest, rolled: RolledTest) -> RolledTest:
    """Return `rolled` after every registered result adjuster."""
    import_rule_modules()
    for adjuster in _ADJUSTERS:
        rolled = adjuster(game, request, rolled)
    return rolled


def roll_test(game: Game, request: SkillTestRequest, roll: int | None = None) -> RolledTest:
    """Roll `request`, or use the d100 `roll`, without logging it. An unknown base target counts as 0."""
    skill, character, explorer_id = request.skill, request.character, request.explorer_id
    if immunity := find_immunity(character, request.tags, skill):
        return RolledTest(SkillResult(skill, 0, None, True, 0, explorer_id), f"{immunity}: no test is needed")
    target = build_target(game, request) or TargetNumber(0, ())
    result = evaluate_test(skill, target.total, roll or game.dice.roll_die(100), explorer_id)
    notes = [request.reason, target.format_terms()]
    if (
        character
        and not result.passed
        and (talent := ability_modifiers.find_ability(character, "rerolls", skill, request.tags))
    ):
        notes.append(f"{talent} re-rolled a {result.roll}")
        result = evaluate_test(skill, target.total, game.dice.roll_die(100), explorer_id)
    if request.uses_providers:
        adjusted = adjust_result(game, request, RolledTest(result, join_with_commas(*notes)))
        result, notes = adjusted.result, [adjusted.explanation]
    for term in list_bonus_degrees(request) if result.passed else ():
        result = add_degrees(result, term.value)
        notes.append(f"+{format_count(term.value, 'degree')} for {term.reason}")
    return RolledTest(result, join_with_commas(*notes))


def build_test_events(
    result: SkillResult, taker_name: str, reason: str, *, secret: bool, hidden_modifiers: Sequence[Modifier] = ()
) -> list[SkillTestEvent]:
    """Return the log events of `result`.

    With `hidden_modifiers`, the full result is secret, and a public event gives only the roll and whether it passed.
    """
    full_reason = join_with_commas(reason, format_modifiers(term for term in hidden_modifiers if term.value))
    full_event = SkillTestEvent(
        result=result, who=result.who, by=taker_name, why=full_reason, secret=secret or bool(hidden_modifiers)
    )
    if secret or not hidden_modifiers:
        return [full_event]
    public_reason = join_with_commas(f"rolled {result.roll} at unknown odds" * bool(result.roll), reason)
    redacted_result = replace(result, target=0, roll=None, degrees=0)
    return [full_event, SkillTestEvent(result=redacted_result, who=result.who, by=taker_name, why=public_reason)]


def resolve_test(game: Game, request: SkillTestRequest, roll: int | None = None) -> SkillResult:
    """Roll the test `request`, or use the d100 `roll`, and log the result with each of its terms."""
    rolled, character = roll_test(game, request, roll), request.character
    taker_name = request.taker_name or (character.name if character and not request.explorer_id else "")
    game.log_events(
        *build_test_events(
            rolled.result,
            taker_name,
            rolled.explanation,
            secret=request.secret,
            hidden_modifiers=request.hidden_modifiers,
        )
    )
    return rolled.result


def resolve_rating_test(
    game: Game, skill: str, rating: int, taker_name: str, modifiers: Sequence[Modifier] = (), *, secret: bool = False
) -> SkillResult:
    """Roll and log a test by an adversary that has only a `rating`, to which no provider applies."""
    request = SkillTestRequest(
        skill, None, rating, modifiers, secret=secret, uses_providers=False, taker_name=taker_name
    )
    return resolve_test(game, request)
