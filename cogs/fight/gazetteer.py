"""The fights' chapter of the gazetteer."""

from collections.abc import Iterator

from bot.export.gazetteer import gazetteer_chapter
from bot.ui import ScreenPart
from rules.fight.context import FightContext
from rules.fight.models import OUTCOME_LABELS, Fight
from rules.fight.projections import project_combatants
from rules.game import Game


@gazetteer_chapter(Fight, "Fights", 64)
def _build_fight_chapter(game: Game, fight: Fight, secrets: bool) -> Iterator[ScreenPart]:
    yield t"### {fight.name}"
    yield f"Day {fight.day}, round {fight.round}: {OUTCOME_LABELS.get(fight.outcome, 'Still being fought')}."
    for combatant in project_combatants(FightContext(game, fight), secrets=secrets):
        status = combatant.exit_label or ("standing" if combatant.is_explorer else combatant.health)
        yield t"- **{combatant.name}**: {status}"
    if secrets:
        yield [t"- Hidden: {group.count} × {group.name}" for group in fight.hidden_groups]
