"""Effects that apply `rules.health.fear` in an encounter, with the modifiers of its environment."""

from collections.abc import Iterator

from rules.expeditions.checks import RequestHazardTest, TargetedHazardEffect
from rules.expeditions.hazard_effects import list_harm_modifiers
from rules.expeditions.models import require_encounter
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.health import fear


class RequestFearTest(TargetedHazardEffect):
    """Effect that asks each target for a Fear test at `rating`.

    Failure causes Shock if `shock` is set, as in combat, and otherwise only unnerves.
    """

    do: str = "expedition.fear"

    rating: int
    shock: bool = False
    is_warp: bool = False
    failed: Effects = []  # additional effects of failure

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        source = fear.FearSource(rating=self.rating, in_combat=self.shock, is_warp=self.is_warp)
        explorers = self.list_targets(game, flow)
        affected_ids = [explorer.id for explorer in explorers if not fear.log_fear_immunity(game, explorer, source)]
        if affected_ids or not self.who:
            yield RequestHazardTest(
                who=affected_ids,
                prompt=f"Master your Fear ({self.rating})",
                tags=source.tags,
                skills={"Willpower": source.difficulty},
                failed=[_ApplyFearFailure(source=source), *self.failed],
            )


class _ApplyFearFailure(TargetedHazardEffect):
    do: str = "expedition.fear_failure"

    source: fear.FearSource

    def apply(self, game: Game, flow: Flow) -> None:
        modifiers = list_harm_modifiers(game, flow, "insanity")
        for explorer in self.list_targets(game, flow):
            fear.apply_fear_failure(game, explorer, self.source, flow.degrees, modifiers)


class RequestEnemyFearTest(Effect):
    """Effect that tests the team against the highest Fear rating among visible enemies.

    It is skipped if they have already tested against an equal or higher rating in this encounter.
    """

    do: str = "expedition.face_foes"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        encounter = require_encounter(flow)
        rating = max((force.fear for force in encounter.forces if not force.hidden), default=0)
        if rating > encounter.faced and encounter.team:
            encounter.faced = rating
            is_warp = any(force.is_warp for force in encounter.forces if not force.hidden and force.fear == rating)
            yield RequestFearTest(who=encounter.team, rating=rating, shock=True, is_warp=is_warp)


class RollShock(TargetedHazardEffect):
    """Effect that rolls on the Shock table, modified by the degrees of the Fear test that just failed."""

    do: str = "expedition.shock"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.list_targets(game, flow):
            fear.roll_shock(game, explorer, flow.degrees, list_harm_modifiers(game, flow, "insanity"))


class RollHallucination(TargetedHazardEffect):
    do: str = "expedition.hallucinate"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.list_targets(game, flow):
            fear.roll_hallucination(game, explorer)
