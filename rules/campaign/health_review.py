"""The decisions that harm makes due. They are asked at the end of an action, so that no source of harm omits them."""

from rules.campaign.engine import run_effects, run_scene
from rules.campaign.roles import unseat_explorers
from rules.crew import Explorer
from rules.damage.ongoing_harm import ResolveOngoingHarm
from rules.flows import Decision, Scene
from rules.game import Game
from rules.health.mortality import build_death_decision, find_dying_explorer_id
from rules.health.thresholds import build_threshold_decision, pop_due_thresholds
from rules.treasure.granted_abilities import review_item_abilities


def review_harm(game: Game) -> None:
    """Run both reviews. The runtime calls this after each action's handler."""
    review_critical_results(game)
    review_health(game)


def review_critical_results(game: Game) -> None:
    """Run `ResolveOngoingHarm` in a scene of its own for each explorer in `game.ongoing_harm_explorer_ids`."""
    for explorer_id in sorted(game.ongoing_harm_explorer_ids):
        run_scene(game, "Critical Damage", ResolveOngoingHarm(who=explorer_id))


def review_health(game: Game) -> None:
    """Update item abilities, unseat those who are out of play, and open a scene for each death and threshold.

    The scenes are separate from the flow that caused the harm, which therefore never waits for them.
    """
    review_item_abilities(game)
    for explorer in _list_loaded_crew(game):
        if explorer.health.is_leaving_play:
            explorer.health.is_leaving_play = False
            unseat_explorers(game, [explorer])
    explorers = _list_loaded_crew(game)
    if dying_explorers := [explorer for explorer in explorers if explorer.find_condition("dying")]:
        open_scenes = game.entities.find_all(Scene, waiting=True)
        asked_ids = {find_dying_explorer_id(decision) for scene in open_scenes for decision in scene.waiting}
        for explorer in dying_explorers:
            if explorer.id not in asked_ids:
                _open_scene(game, "At death's door", explorer, "Is dying", build_death_decision(explorer))
    for explorer in explorers:
        if thresholds := pop_due_thresholds(explorer):
            status = f"Has {explorer.insanity} Insanity Points and {explorer.corruption} Corruption Points"
            decision = build_threshold_decision(game, explorer, thresholds)
            _open_scene(game, "Mind and soul", explorer, status, decision)


def _list_loaded_crew(game: Game) -> list[Explorer]:
    """An action cannot have harmed an explorer that it did not load."""
    return [entity for entity in game.entities.list_loaded() if isinstance(entity, Explorer) and entity.aboard]


def _open_scene(game: Game, title: str, explorer: Explorer, status: str, decision: Decision) -> None:
    """The explorer is named by a log event and never in the title, so that erasing a name reaches the scene."""
    scene, first_event_index = Scene(id=game.entities.generate_id(), title=title), len(game.events)
    game.log_note(status, explorer_id=explorer.id)
    run_effects(game, scene, decision, first_event_index=first_event_index)
    if scene.waiting:
        game.queue_post(game.entities.add(scene))
