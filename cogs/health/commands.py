"""The commands `/crew heal`, `rest`, `harm`, `fear` and `condition`."""

from collections.abc import Mapping

from discord.app_commands import Range

from bot.core.cog import SubcommandCog
from bot.core.commands import slash_command
from bot.core.context import Context, Response
from bot.shared.autocomplete import suggest_crew
from bot.ui import PrivateScreen
from cogs.health.views import build_crew_health_screen, build_outcome_screen
from rules.campaign.engine import run_scene
from rules.campaign.reassignment import review_pending_decisions
from rules.characters.characteristics import CHARACTERISTIC_NAMES
from rules.characters.tables import get_conditions_by_id
from rules.crew import Explorer, Role
from rules.damage.conditions import remove_condition
from rules.decisions import ConcurrentDecisions
from rules.errors import UserError
from rules.formatting import format_count
from rules.game import Game
from rules.health import fear, gm_overrides, infection, medicae, recovery
from rules.name_resolver import resolve_entity
from rules.search import resolve_name

_CARE_CHOICES = {"first_aid": "First aid", "extended": "Extended care", "infection": "Cure a Genestealer infection"}
_HARM_CHOICES = {
    "wounds": "Wounds",
    "fatigue": "Fatigue",
    "insanity": "Insanity",
    "corruption": "Corruption",
    **CHARACTERISTIC_NAMES,
    "vacuum": "Vacuum (rounds)",
    "space": "Open space (rounds)",
    "slow_leak": "Slow leak (rounds)",
    "suffocation": "Suffocation (rounds)",
}


def _suggest_conditions(ctx: Context) -> Mapping[str, str]:
    return {row.id: row.name for row in get_conditions_by_id().values()}


def _suggest_held_conditions(ctx: Context) -> Mapping[str, str]:
    return {condition.id: condition.row.name for explorer in ctx.game.crew for condition in explorer.conditions}


def _resolve_targets(game: Game, query: str | None, *, everyone: bool) -> list[Explorer]:
    """Return the crew, the explorer that `query` names, or the user's own. Raises UserError if that is ambiguous."""
    if everyone and query:
        raise UserError("Use either the explorer option or the everyone option.")
    if everyone:
        game.require_role(Role.CAPTAIN)
        if not game.crew:
            raise UserError("Nobody is aboard yet. Players use /crew join.")
        return game.crew
    explorer = resolve_entity(game, Explorer, query, open=True) if query else game.current_explorer
    if explorer is None:
        raise UserError("Name someone in the explorer option, or set everyone to True.")
    game.require_control(explorer)
    return [explorer]


class HealthCog(SubcommandCog):
    """The `/crew` commands for harm and recovery."""

    parent_group_name = "crew"

    @slash_command(
        "heal",
        Role.EXPLORER,
        autocomplete=dict.fromkeys(("explorer", "medic"), suggest_crew),
        choices={"care": _CARE_CHOICES},
    )
    def treat_patient(
        self, ctx: Context, explorer: str | None = None, care: str | None = None, medic: str | None = None
    ) -> Response:
        """See who is hurt, or treat someone with Medicae.

        Args:
            explorer: The patient
            care: First aid, if left out. Extended care with no patient treats everyone hurt
            medic: Who treats them, if not you
        """
        game = ctx.game
        if not (explorer or care or medic):
            return build_crew_health_screen(game)
        healer = resolve_entity(game, Explorer, medic, open=True) if medic else game.current_explorer
        patient = resolve_entity(game, Explorer, explorer, open=True) if explorer else None
        if care == "extended":
            patients = [patient] if patient else medicae.list_care_candidates(game, healer)
            title, check = "Extended care", medicae.build_extended_care_check(game, healer, patients)
        elif patient and care == "infection":
            patients = [patient]
            title, check = "Curing an infection", infection.build_cure_check(game, healer, patient)
        elif patient:
            patients = [patient]
            title, check = "First aid", medicae.build_first_aid_check(game, healer, patient)
        else:
            raise UserError("Name the patient in the explorer option.")
        scene = run_scene(game, title, check)
        for treated in patients:
            game.log_note("Is the patient", explorer_id=treated.id)
        scene.recent = list(game.events)
        return build_outcome_screen(game, title, scene)

    @slash_command("rest", Role.EXPLORER, autocomplete={"explorer": suggest_crew})
    def rest_explorers(
        self,
        ctx: Context,
        hours: Range[int, 0, 24] = recovery.FULL_REST_HOURS,
        explorer: str | None = None,
        everyone: bool = False,
        bed_rest: bool | None = None,
    ) -> Response:
        """Rest to recover from Fatigue, Shock and characteristic damage.

        Args:
            hours: 8 if left out. 0 only ends the scene's conditions
            explorer: For a GM: who rests
            everyone: For the Captain or a GM: the whole crew
            bed_rest: Stay in bed aboard, to heal faster as days pass
        """
        game = ctx.game
        for resting in _resolve_targets(game, explorer, everyone=everyone):
            recovery.rest_explorer(game, resting, hours)
            if bed_rest is not None:
                recovery.set_bed_rest(game, resting, is_resting=bed_rest)
        if not game.events:
            return PrivateScreen("Rest changes nothing now. Wounds heal as days pass. /crew heal shows who is hurt.")
        return build_outcome_screen(game, f"{format_count(hours, 'hour')} of rest" if hours else "The scene ends")

    @slash_command("harm", Role.GM, autocomplete={"explorer": suggest_crew}, choices={"kind": _HARM_CHOICES})
    def inflict_harm(
        self,
        ctx: Context,
        kind: str,
        amount: Range[str, 1, 30],
        explorer: str | None = None,
        everyone: bool = False,
        permanent: bool = False,
    ) -> Response:
        """Inflict or remove harm, with all that follows from it.

        Args:
            kind: What is harmed. Wounds ignore armour and Toughness
            amount: Such as 3 or 1d10. A minus sign heals
            explorer: Who
            everyone: The whole crew
            permanent: For a characteristic: it never heals
        """
        game = ctx.game
        for victim in _resolve_targets(game, explorer, everyone=everyone):
            gm_overrides.inflict_harm(game, victim, kind, game.dice.roll_formula(amount), permanent=permanent)
        if not game.events:
            return PrivateScreen("That changes nothing.")
        return build_outcome_screen(game, _HARM_CHOICES[kind])

    @slash_command("fear", Role.GM, autocomplete={"explorer": suggest_crew})
    def request_fear_tests(
        self,
        ctx: Context,
        rating: Range[int, 1, 4],
        explorer: str | None = None,
        combat: bool = False,
        warp: bool = False,
    ) -> Response:
        """Ask for a Fear test.

        Args:
            rating: The Fear rating
            explorer: Who. The whole crew if left out
            combat: A failure rolls for Shock
            warp: The horror is of the warp
        """
        game, source = ctx.game, fear.FearSource(rating=rating, in_combat=combat, is_warp=warp)
        explorers = _resolve_targets(game, explorer, everyone=not explorer)
        checks = [fear.build_fear_check(game, target, source) for target in explorers]
        scene = run_scene(game, f"Fear ({rating})", ConcurrentDecisions(decisions=[*filter(None, checks)]))
        scene.recent = list(game.events)
        return build_outcome_screen(game, scene.title, scene)

    @slash_command(
        "condition",
        Role.GM,
        autocomplete={"explorer": suggest_crew, "add": _suggest_conditions, "remove": _suggest_held_conditions},
    )
    def change_conditions(
        self,
        ctx: Context,
        explorer: str,
        add: str | None = None,
        remove: str | None = None,
        days: Range[int, 1, 3650] | None = None,
        rounds: Range[int, 1, 999] | None = None,
    ) -> Response:
        """Add or remove a condition, such as Stunned or a mutation.

        Args:
            explorer: Whose
            add: The condition to add
            remove: The condition to remove
            days: How many days it lasts
            rounds: How many rounds it lasts
        """
        game = ctx.game
        if not (add or remove) or ((days or rounds) and not add):
            raise UserError("Fill in the add option or the remove option. Days and rounds go with add.")
        target = resolve_entity(game, Explorer, explorer, open=True)
        if remove:
            condition_id = resolve_name(remove, _suggest_conditions(ctx), "condition")
            if not remove_condition(game, target, condition_id):
                raise UserError(
                    f"{target.name} does not have the condition {get_conditions_by_id()[condition_id].name}."
                )
        if add:
            condition_id = resolve_name(add, _suggest_conditions(ctx), "condition")
            gm_overrides.grant_condition(game, target, condition_id, days=days, rounds=rounds)
        screen = build_outcome_screen(game, "Conditions")
        review_pending_decisions(game)
        return screen
