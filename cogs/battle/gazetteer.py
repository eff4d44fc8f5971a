"""The battles' chapter of the gazetteer."""

from collections.abc import Iterator

from bot.export.gazetteer import gazetteer_chapter
from bot.ui import ScreenPart
from cogs.battle import formatting
from rules.battle.context import BattleContext
from rules.battle.models import Battle
from rules.battle.projections import project_battle, project_combatant_details
from rules.battle.turns import OUTCOME_LABELS, format_final_status, format_gauge_changes
from rules.game import Game


@gazetteer_chapter(Battle, "Battles", 65)
def _build_battle_chapter(game: Game, battle: Battle, secrets: bool) -> Iterator[ScreenPart]:
    battle_ctx = BattleContext(game, battle)
    yield t"### {battle.name}"
    yield f"Day {battle.day}, round {battle.round}: {OUTCOME_LABELS.get(battle.outcome, 'Still being fought')}."
    for projection in project_battle(battle_ctx, secrets=secrets).combatants:
        combatant = battle_ctx.combatants[projection.id]
        is_final = battle.outcome or projection.exit_reason
        status = format_final_status(battle, combatant) if is_final else "is in the fight"
        hull = project_combatant_details(battle_ctx, combatant, secrets=secrets).hull
        description = formatting.format_side_and_class(projection)
        if hull.lower() != projection.hull_class.label:
            description += f", {hull}"
        losses = f" {format_gauge_changes(combatant)}." * (secrets or not projection.npc)
        yield t"- **{projection.name}** ({description}) {status}.{losses}"
