"""Bounds the depth of an entity's saved effects, and the number of effects that they can expand to."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from rules.combinators import CheckEachExplorer, Repeat
from rules.crew import MAX_CREW_SIZE
from rules.decisions import ConcurrentDecisions
from rules.dice import parse_formula
from rules.entity import SavedModel
from rules.expeditions.hazard_effects import InflictHazardDamage
from rules.expeditions.reward_effects import GainLoot
from rules.flows import Decision, Effect
from rules.references import FieldPath, get_field_annotations
from rules.ships.component_effects import DamageComponents
from rules.treasure.effects import GainTreasure
from rules.validation.limits import MAX_EFFECT_DEPTH, MAX_EFFECT_EXPANSION
from rules.validation.violations import DELETE, FieldProblem, build_repair
from rules.warp.event_effects import FireWarpSalvos
from rules.warp.voyage_effects import RepeatDaily

_REPEAT_COUNT_FIELDS: dict[type, str] = {
    Repeat: "times",
    RepeatDaily: "days",
    InflictHazardDamage: "times",
    FireWarpSalvos: "shots",
    GainTreasure: "count",
    GainLoot: "count",
    DamageComponents: "count",
}


class _InvalidTreeError(Exception):
    """Its message continues a sentence that begins with the path of the tree's root."""


def check_effect_trees(entity: SavedModel) -> Iterator[FieldProblem]:
    """Yield a finding for each effect tree in `entity` that is malformed, too deep or too large."""
    total_expansion = 0
    for path, effect in _find_root_effects(entity, ()):
        try:
            expansion = _count_expansion(effect, 1)
            if total_expansion + expansion > MAX_EFFECT_EXPANSION:
                raise _InvalidTreeError(f"expands past the limit of {MAX_EFFECT_EXPANSION:,} steps")
            total_expansion += expansion
        except _InvalidTreeError as error:
            repair = build_repair("Remove that pending step. It cannot be played.", path, DELETE)
            yield FieldProblem(path, f"(a “{effect.do}” step) {error}", repair)


def _find_root_effects(value: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Effect]]:
    """Yield the outermost effects in `value`. Only models contain effects, so dataclasses are not searched."""
    if isinstance(value, list):
        children: Any = enumerate(value)
    elif isinstance(value, dict):
        children = value.items()
    elif _is_model_type(value.__class__):
        children = ((name, getattr(value, name)) for name in get_field_annotations(value.__class__))
    else:
        return
    for segment, child in children:
        if _is_model_type(child.__class__) and isinstance(child, Effect):
            yield (*path, segment), child
        elif child:
            yield from _find_root_effects(child, (*path, segment))


@cache
def _is_model_type(value_type: type) -> bool:
    """Cached, because `isinstance` is slow for pydantic's classes."""
    return issubclass(value_type, SavedModel)


def _count_expansion(effect: Effect, depth: int) -> int:
    """Return an upper bound on the effects that `effect` runs: every branch counts, and dice take their maximum."""
    if depth > MAX_EFFECT_DEPTH:
        raise _InvalidTreeError(f"is nested more than {MAX_EFFECT_DEPTH} deep")
    if isinstance(effect, ConcurrentDecisions) and not all(isinstance(child, Decision) for child in effect.decisions):
        raise _InvalidTreeError("has a “together” step that contains something other than decisions")
    children = sum(_count_expansion(child, depth + 1) for _, child in _find_root_effects(effect, ()))
    return 1 + _get_repeat_count(effect) * max(1, children)


def _get_repeat_count(effect: Effect) -> int:
    if isinstance(effect, CheckEachExplorer):
        return MAX_CREW_SIZE
    if not (field := _REPEAT_COUNT_FIELDS.get(type(effect))):
        return 1
    amount = getattr(effect, field)
    if isinstance(amount, int):
        return max(1, amount)
    formula = parse_formula(amount)
    return max(1, formula.constant + sum(count * sides for count, sides in formula.groups if count > 0))
