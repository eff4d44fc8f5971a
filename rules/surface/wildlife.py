"""Meeting a world's native species on a trek."""

from collections.abc import Iterator
from copy import deepcopy

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.effects import LogNote
from rules.expeditions.checks import RequestHazardTest, get_flow_environment
from rules.expeditions.fear import RequestEnemyFearTest
from rules.expeditions.fight_groups import build_creature_group
from rules.expeditions.models import EnemyGroup
from rules.expeditions.tables import NATIVE_FOE_ID
from rules.fight.setup import StartFight
from rules.flows import Effect, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.surface.effects import ApplyToTeam, EndureConditions, SpendDays
from rules.surface.models import require_trek
from rules.surface.tables import load_travel_tables
from rules.surface.travel import list_members
from rules.worlds.repository import save_world_entity
from rules.worlds.species import is_rooted, roll_native_species

TRACKING_SKILLS = {"Tracking": 10, "Survival": 0}
STEALTH_SKILLS = {"Concealment": 0, "Silent Move": 0}


def list_tracking_effects() -> list[Effect]:
    """Return the effects of a day spent looking for wildlife."""
    test = RequestHazardTest(anyone=True, prompt="Track the wildlife", skills=TRACKING_SKILLS, passed=[MeetWildlife()])
    return [SpendDays(days=1, why="tracking"), EndureConditions(), ApplyToTeam(effects=[test])]


class MeetWildlife(Effect):
    """Effect that reveals a local species, `species` if it is given, and asks the team what it does.

    A living world with no local species gains one.
    """

    do: str = "trek.meet"

    species: str = ""

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek, environment = require_trek(flow), get_flow_environment(game, flow)
        local_species = environment.list_species()
        if not environment.world or (environment.lifeless and not local_species):
            game.log_note("Nothing lives here")
            return
        if not local_species:
            world = environment.world.place
            world.species += (local_species := [roll_native_species(game.dice, game.campaign.enabled_books, world)])
        creature = next((creature for creature in local_species if creature.id == self.species), None)
        creature = creature or game.dice.pick_one(local_species)
        is_new, creature.revealed = not creature.revealed, True
        save_world_entity(game, environment.world.entity)
        game.log_events(HeadlineEvent(title=creature.name, summary="A species that is new to the explorers." * is_new))
        count = game.roll_and_log("Creatures met", load_travel_tables().group_sizes.get(creature.type_id, 1))
        trek.forces, trek.faced = [EnemyGroup(foe=NATIVE_FOE_ID, count=count, creature=deepcopy(creature))], 0
        yield RequestEnemyFearTest()
        is_passive = is_rooted(creature) and not creature.profile.weapons
        yield _LeaveWildlife() if is_passive else _AskAboutWildlife()


class _AskAboutWildlife(Effect):
    do: str = "trek.wildlife"

    noticed: bool = False  # the creatures have noticed the team

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek = require_trek(flow)
        fight_option = ChoiceOption(label="Start fight", then=[_FightWildlife()])
        detour = [_LeaveWildlife(), SpendDays(days=1, why="a detour")]
        if self.noticed and any(group.creature and is_rooted(group.creature) for group in trek.forces):
            prompt = "The plants have noticed the team and block its way, but they cannot follow it."
            options = [fight_option, ChoiceOption(label="Go around", detail="Costs 1 day", then=detour)]
        elif self.noticed:
            prompt = "The creatures have noticed the team, and attack."
            retreat = [_LeaveWildlife(), SpendDays(days="1d5", why="fleeing and regrouping")]
            options = [fight_option, ChoiceOption(label="Flee", detail="Costs 1d5 days", then=retreat)]
        else:
            prompt = "The creatures have not noticed the team yet."
            stealth_test = RequestHazardTest(
                anyone=True,
                prompt="Lead the team past the creatures",
                skills=STEALTH_SKILLS,
                passed=[_LeaveWildlife()],
                failed=[_AskAboutWildlife(noticed=True)],
            )
            options = [
                ChoiceOption(
                    label="Sneak past", detail="Concealment or Silent Move", then=[ApplyToTeam(effects=[stealth_test])]
                ),
                ChoiceOption(label="Go around", detail="Costs 1 day", then=detour),
                fight_option,
            ]
        yield Choice(
            prompt=prompt, by=Role.EXPLORER, only=[member.id for member in list_members(game, trek)], options=options
        )


class _LeaveWildlife(Effect):
    do: str = "trek.leave_wildlife"

    def list_skip_effects(self, game: Game, flow: Flow) -> Iterator[Effect]:
        yield self

    def apply(self, game: Game, flow: Flow) -> None:
        require_trek(flow).forces = []
        game.log_note("The team leaves the creatures behind")


class _FightWildlife(Effect):
    """Starts a fight with the creatures that were met. The trek continues when it ends."""

    do: str = "trek.fight"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        trek, territory = require_trek(flow), get_flow_environment(game, flow).territory
        foes = [
            build_creature_group(group.creature, group.count).model_copy(update={"minor": group.count > 1})
            for group in trek.forces
            if group.creature
        ]
        if foes and (members := list_members(game, trek)):
            yield StartFight(
                name=foes[0].name,
                foes=foes,
                who=[member.id for member in members],
                environment=["mud"] if territory and territory.terrain == "swamp" else [],
                victory=[LogNote(text="The team has won the fight")],
                defeat=[LogNote(text="The team has lost the fight, and the creatures move on")],
                escape=[LogNote(text="The team has escaped from the fight"), SpendDays(days=1, why="regrouping")],
                then=[_LeaveWildlife()],
            )
