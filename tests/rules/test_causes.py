"""The cause that the engine gives each logged change."""

from rules.campaign.engine import run_scene
from rules.campaign.resolution import resolve_choice
from rules.decisions import Choice, ChoiceOption
from rules.effects import ChangeProfitFactor
from rules.flows import Effect, Scene
from rules.log_events import ChangeEvent, HeadlineEvent
from tests.support.factories import create_game


class AnnounceAudit(Effect):
    secret: bool = False

    def apply(self, game, flow):
        game.log_events(HeadlineEvent(title="Audit", secret=self.secret))
        yield ChangeProfitFactor(lose=1)
        yield Choice(prompt="Pay?", options=[ChoiceOption(label="Pay", then=[ChangeProfitFactor(lose=2)])])


def list_causes(game):
    return [event.cause for event in game.events if isinstance(event, ChangeEvent)]


def test_cause_survives_a_saved_decision_and_ends_with_its_event():
    game = create_game()
    game.default_cause = "Time passed"
    scene = run_scene(game, "Scene", AnnounceAudit(), ChangeProfitFactor(gain=5))
    scene = Scene.model_validate_json(scene.model_dump_json())
    resolve_choice(game, scene, scene.waiting[0], 0)
    assert list_causes(game) == ["Audit", "Audit", "Time passed"]


def test_secret_headline_is_not_a_cause():
    game = create_game()
    game.default_cause = "Time passed"
    run_scene(game, "Scene", AnnounceAudit(secret=True))
    assert list_causes(game) == ["Time passed"]
