"""Burning Fate, and the GM's rulings that take an explorer out of play. No rule kills an explorer unasked."""

from collections.abc import Iterator

from rules.crew import Explorer, Role
from rules.damage.conditions import add_condition, apply_lethal_result, remove_condition
from rules.decisions import Choice, ChoiceOption
from rules.flows import Decision, Effect, Effects, Flow
from rules.game import Game
from rules.health.patient_effect import ConditionId, PatientEffect
from rules.teams import list_explorers_aboard

_LETHAL_CONDITION_IDS = ("dying", "blood_loss", "on_fire")


def mark_crew_dying(game: Game) -> None:
    """Give `dying` to every explorer on the flagship, which has been destroyed."""
    for explorer in list_explorers_aboard(game):
        apply_lethal_result(game, explorer)


def remove_from_play(game: Game, explorer: Explorer, condition_id: str) -> None:
    """Give `explorer` the final condition `condition_id`. They leave the crew at the end of the action."""
    explorer.conditions = [condition for condition in explorer.conditions if condition.id not in _LETHAL_CONDITION_IDS]
    add_condition(game, explorer, condition_id)
    explorer.health.is_leaving_play = True


def build_death_decision(explorer: Explorer) -> Choice:
    """Return the offer to burn a Fate Point, or the GM's ruling if the dying `explorer` has none."""
    if not explorer.fate_max:
        return _build_death_ruling(explorer, "An explorer is dying, with no Fate Point to burn.")
    return Choice(
        prompt="You are dying. Burn a Fate Point to survive?",
        by=Role.EXPLORER,
        only=[explorer.id],
        options=[
            ChoiceOption(
                label="Burn a Fate Point",
                detail="You survive, unconscious, and have 1 Fate Point fewer for good",
                then=[SurviveDeath(who=explorer.id, burns_fate=True)],
            ),
            ChoiceOption(
                label="Let the GM rule",
                detail="The GM decides whether you die",
                then=[_RequestDeathRuling(who=explorer.id)],
            ),
        ],
    )


def _build_death_ruling(explorer: Explorer, situation: str) -> Choice:
    return Choice(
        prompt=f"{situation} The GM rules whether they survive.",
        by=Role.GM,
        options=[
            ChoiceOption(label="Survives", detail="Unconscious, at 0 Wounds", then=[SurviveDeath(who=explorer.id)]),
            ChoiceOption(
                label="Dies", detail="Leaves the crew", then=[_RemoveFromPlay(who=explorer.id, condition="dead")]
            ),
        ],
    )


def build_out_of_play_ruling(explorer: Explorer, condition_id: str, then: Effects) -> Choice:
    """Return the GM's ruling on `explorer` at 100 points. `then` runs if the explorer stays in play."""
    track_label = "Insanity" if condition_id == "insane" else "Corruption"
    return Choice(
        prompt=f"100 {track_label} Points take an explorer out of play. The GM rules whether that happens now.",
        by=Role.GM,
        options=[
            ChoiceOption(label="Stays for now", detail="The next gain asks again", then=then),
            ChoiceOption(
                label="Out of play",
                detail="Leaves the crew",
                then=[_RemoveFromPlay(who=explorer.id, condition=condition_id)],
            ),
        ],
    )


def find_dying_explorer_id(decision: Decision) -> str:
    """Return the id of the explorer whose death `decision` settles, or "" for any other decision."""
    return next((effect.who for effect in decision.list_outcome_effects() if isinstance(effect, SurviveDeath)), "")


class SurviveDeath(PatientEffect):
    """Effect that leaves a dying explorer unconscious, with no Critical Damage."""

    do: str = "health.survive"

    burns_fate: bool = False

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield SurviveDeath(who=self.who)

    def update_decision(self, game: Game, flow: Flow, decision: Decision) -> Decision | None:
        explorer = self.find_explorer(game)
        return decision if explorer and explorer.aboard and explorer.find_condition("dying") else None

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> Iterator[Effect]:
        if not explorer.find_condition("dying"):
            return
        if self.burns_fate:
            if not explorer.fate_max:  # the sheet was edited while the decision was pending
                yield build_death_decision(explorer)
                return
            explorer.fate_max = game.log_change(
                "Fate Points each session", explorer.fate_max, explorer.fate_max - 1, explorer_id=explorer.id
            )
            remaining_fate = min(explorer.fate, explorer.fate_max)
            explorer.fate = game.log_change("Fate Points", explorer.fate, remaining_fate, explorer_id=explorer.id)
        for condition_id in _LETHAL_CONDITION_IDS:
            remove_condition(game, explorer, condition_id)
        remaining_damage = explorer.wounds - explorer.critical_damage
        explorer.wounds = game.log_change("Wounds taken", explorer.wounds, remaining_damage, explorer_id=explorer.id)
        while explorer.get_characteristic("T") == 0 and explorer.characteristic_damage.get("T"):
            explorer.characteristic_damage["T"] -= 1  # Toughness 0 is fatal
        add_condition(game, explorer, "barely_alive")


class _RequestDeathRuling(PatientEffect):
    do: str = "health.death_ruling"

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> Iterator[Effect]:
        yield _build_death_ruling(explorer, "A dying explorer burns no Fate Point.")


class _RemoveFromPlay(PatientEffect):
    do: str = "health.out_of_play"

    condition: ConditionId

    def apply_to_explorer(self, game: Game, flow: Flow, explorer: Explorer) -> None:
        remove_from_play(game, explorer, self.condition)
