"""Fear, Shock and hallucinations for any character (core rulebook, chapter X)."""

from collections.abc import Sequence

from rules.characters.character import Character
from rules.crew import Explorer
from rules.damage.conditions import add_condition, damage_characteristic
from rules.damage.reporting import ASSUMED_CHARACTERISTIC, log_character_note
from rules.decisions import SkillCheck
from rules.dice import DiceAmount
from rules.entity import SavedModel
from rules.flows import Flow
from rules.formatting import format_modifiers
from rules.game import Game
from rules.health import tables
from rules.health.patient_effect import PatientEffect
from rules.health.tracks import add_corruption, add_insanity
from rules.log_events import RollEvent
from rules.skill_tests import SkillTestRequest, find_immunity, resolve_test
from rules.skills import Modifier
from rules.tables import RollTable

FEAR_MODIFIER_PER_RATING = -10
SHOCK_MODIFIER_PER_DEGREE = 10
MIN_DEGREES_FOR_INSANITY = 3
IMMUNITY_INSANITY_PER_RATING = 20
_FEARLESS_CONDITION_IDS = ("pure_faith", "frenzied")


class FearSource(SavedModel):
    """Something with Fear (`rating`). A failed test causes Shock if `in_combat`, and otherwise only unnerves."""

    rating: int
    in_combat: bool = True
    is_warp: bool = False  # Jaded does not help, and Insanity from it brings Corruption

    @property
    def tags(self) -> list[str]:
        """The tags of the Willpower test."""
        return ["fear", "warp"] if self.is_warp else ["fear"]

    @property
    def difficulty(self) -> int:
        """The modifier to the Willpower test."""
        return FEAR_MODIFIER_PER_RATING * (self.rating - 1)


def find_fear_immunity(character: Character, source: FearSource) -> str:
    """Return a sentence that says why `character` makes no test against `source`, or "" if they must test."""
    shields = (condition.row.name for condition in character.conditions if condition.id in _FEARLESS_CONDITION_IDS)
    reason = find_immunity(character, source.tags, "Willpower") or next(shields, "")
    if reason:
        return f"{reason}: makes no test against Fear ({source.rating})"
    if isinstance(character, Explorer) and character.insanity >= IMMUNITY_INSANITY_PER_RATING * source.rating:
        return f"Has enough Insanity to ignore Fear ({source.rating}), so makes no test"
    return ""


def log_fear_immunity(game: Game, character: Character, source: FearSource) -> bool:
    """Return whether `character` is immune to `source`, and log why if so."""
    if immunity := find_fear_immunity(character, source):
        log_character_note(game, character, immunity)
    return bool(immunity)


def build_fear_check(game: Game, explorer: Explorer, source: FearSource) -> SkillCheck | None:
    """Return the decision in which `explorer` tests against `source`. If they are immune, log it and return None."""
    if log_fear_immunity(game, explorer, source):
        return None
    return SkillCheck(
        prompt=f"Master your Fear ({source.rating})",
        only=[explorer.id],
        skills=["Willpower"],
        difficulty=source.difficulty,
        tags=source.tags,
        failed=[_FailFearTest(who=explorer.id, source=source)],
    )


def resolve_fear_test(game: Game, character: Character, source: FearSource) -> bool:
    """Roll the test of `character` against `source` at once, apply a failure, and return whether they withstood it."""
    if log_fear_immunity(game, character, source):
        return True
    modifiers = [Modifier(f"Fear ({source.rating})", source.difficulty)]
    is_assumed = character.get_characteristic("WP") is None
    request = SkillTestRequest(
        "Willpower",
        character,
        base_target=ASSUMED_CHARACTERISTIC if is_assumed else None,
        modifiers=modifiers,
        tags=source.tags,
        secret=not isinstance(character, Explorer),
        reason=f"Willpower {ASSUMED_CHARACTERISTIC} assumed" * is_assumed,
    )
    result = resolve_test(game, request)
    if not result.passed:
        apply_fear_failure(game, character, source, result.degrees)
    return result.passed


def apply_fear_failure(
    game: Game, character: Character, source: FearSource, degrees: int, insanity_modifiers: Sequence[Modifier] = ()
) -> None:
    """Apply a test against `source` that failed by `degrees`. `insanity_modifiers` add to any Insanity gained."""
    initial_insanity = character.insanity if isinstance(character, Explorer) else 0
    if source.in_combat:
        roll_shock(game, character, degrees, insanity_modifiers)
    else:
        if degrees >= MIN_DEGREES_FOR_INSANITY:
            _roll_insanity(game, character, "1d5", insanity_modifiers)
        add_condition(game, character, "unnerved")
    if source.is_warp and isinstance(character, Explorer) and character.insanity > initial_insanity:
        add_corruption(game, character, source.rating, reason="Fear of the warp")


def roll_shock(game: Game, character: Character, degrees: int, insanity_modifiers: Sequence[Modifier] = ()) -> None:
    """Roll on the Shock table for a test that failed by `degrees`, and apply the result to `character`."""
    table = tables.load_mental_effect_tables().shock
    _roll_mental_effect(game, character, table, SHOCK_MODIFIER_PER_DEGREE * degrees, insanity_modifiers)


def roll_hallucination(game: Game, character: Character) -> None:
    """Roll the delusion of the Hallucinogen quality, and apply it to `character`."""
    _roll_mental_effect(game, character, tables.load_mental_effect_tables().delusions, 0, ())


def _roll_mental_effect(
    game: Game,
    character: Character,
    table: RollTable[tables.MentalEffectRow],
    modifier: int,
    insanity_modifiers: Sequence[Modifier],
) -> None:
    if isinstance(character, Explorer):
        row = game.roll_table(table, modifier=modifier, explorer_id=character.id)
    else:
        # Secret, because the modifier gives the foe's degrees of failure. The result is logged openly below.
        row = game.roll_table(table, f"{character.name}: {table.title}", modifier, secret=True)
    duration = game.dice.roll_formula(row.lasts)
    log_character_note(game, character, row.summary.format(f"{duration.total} ({duration.formula})"))
    for condition_id in row.timed:
        add_condition(game, character, condition_id, rounds=duration.total)
    for condition_id in row.conditions:
        add_condition(game, character, condition_id)
    if row.insanity:
        _roll_insanity(game, character, row.insanity, insanity_modifiers)
    if row.willpower:
        damage_characteristic(game, character, "WP", game.roll_and_log("Willpower lost", row.willpower), permanent=True)


def _roll_insanity(game: Game, character: Character, amount: DiceAmount, modifiers: Sequence[Modifier]) -> None:
    if isinstance(character, Explorer):
        roll = game.dice.roll_formula(amount)
        if roll.faces:
            game.log_events(RollEvent(what="Insanity", roll=roll, who=character.id))
        points = roll.total + sum(modifier.value for modifier in modifiers)
        add_insanity(game, character, points, reason=format_modifiers(modifiers))


class _FailFearTest(PatientEffect):
    do: str = "health.fear_failure"

    source: FearSource

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        apply_fear_failure(game, explorer, self.source, flow.degrees)
