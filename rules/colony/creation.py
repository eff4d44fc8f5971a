"""Acquiring a colony: founding by an Endeavour, claiming a reward, or seizure (pages 100-102)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from rules.colony import changes, tables
from rules.colony.harvest import reveal_world_part
from rules.colony.models import CYCLE_DAYS, MAX_CHARTER_LENGTH, MAX_COLONIES, Colony, ColonyContract, ColonyEffect
from rules.colony.profile import divide_rounding_up
from rules.colony.tables import COLONY_TRAITS, ColonyCharacteristic, ColonyTrait
from rules.crew import Explorer, Role
from rules.decisions import Choice, ChoiceOption
from rules.endeavours import services
from rules.endeavours.grants import ColonyGrant, list_head_starts
from rules.endeavours.models import Endeavour, EndeavourSize, Objective
from rules.endeavours.standing import GainStanding
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent, SkillTestEvent
from rules.operations import Operation
from rules.ships.acquisition import AcquisitionTest, build_acquisition_request
from rules.skill_tests import roll_test
from rules.skills import Modifier
from rules.text import sanitize_line, validate_length, validate_name
from rules.worlds.repository import PlaceLocation, resolve_ref

SURPLUS_PER_TRAIT_POINT, OFFICER_ASSIST_BONUS, MAX_COST_REDUCTION = 200, 5, 4
FOUNDING_OBJECTIVES = ("Draft the charter", "Acquire the supplies", "Land the colonists")


@dataclass(frozen=True, slots=True)
class ColonyPlan:
    """The user's input for a new colony. A non-empty `backer` makes it a colony by contract."""

    type: str = "research"
    name: str = ""
    location: PlaceLocation | str = ""  # a saved world, or a free-text location name
    backer: str = ""
    charter: str = ""


def found_colony(game: Game, plan: ColonyPlan) -> Colony:
    """Create a colony from `plan`, pay its rolled cost and start the Colonial Endeavour."""
    colony = _create_colony(game, plan)
    roll = game.dice.roll_formula(colony.row.cost)
    colony.invested = divide_rounding_up(roll.total, 2) if colony.contract else roll.total
    game.log_events(
        HeadlineEvent(
            title=f"A charter is drawn up for {colony.name}", source=tables.load_colony_tables().types.format_citation()
        ),
        RollEvent(what="Cost", roll=roll, result=f"{colony.invested}, by contract" if colony.contract else ""),
    )
    changes.spend_profit_factor(game, colony.invested, f"founding {colony.name}")
    _reveal_world(game, colony)
    reward_text = (
        f"{colony.name} is founded, with +1 to a characteristic for each {SURPLUS_PER_TRAIT_POINT} points to spare"
    )
    on_complete, on_abandon = EstablishColony(colony=colony.id), AbandonColony(colony=colony.id)
    endeavour = start_colony_endeavour(
        game, colony, f"Found {colony.name}", "greater", reward_text, [on_complete], [on_abandon], FOUNDING_OBJECTIVES
    )
    colony.endeavour = endeavour.id
    for grant in list_head_starts(game, colony.world):
        services.award_points(game, endeavour, grant.points, grant.name)
        game.entities.remove(grant)
    services.roll_eldar_reprisal(game, endeavour, resolve_ref(game, colony.world))
    return colony


def start_colony_endeavour(
    game: Game,
    colony: Colony,
    name: str,
    size: EndeavourSize,
    reward_text: str,
    on_complete: Effects,
    on_abandon: Effects,
    objectives: Sequence[str] = (),
    *,
    in_background: bool = False,
) -> Endeavour:
    """Start and return an Endeavour that belongs to `colony` and awards no Profit Factor."""
    endeavour = services.build_endeavour(name, size)
    endeavour.objectives = [
        Objective(name=objective_name, points=services.get_default_objective_points(endeavour))
        for objective_name in objectives
    ]
    endeavour.profit, endeavour.pays, endeavour.parent, endeavour.promise = 0, False, colony.id, reward_text
    endeavour.on_complete, endeavour.on_abandon = on_complete, on_abandon
    return services.begin_endeavour(game, endeavour, in_background=in_background)


def add_existing_colony(
    game: Game,
    plan: ColonyPlan,
    size: int = 1,
    totals: Mapping[ColonyTrait, int] | None = None,
    *,
    rival: str = "",
    invested: int = 0,
    already_counted: bool = False,
    from_paper: bool = False,
) -> Colony:
    """Add an established colony, owned by the dynasty or by `rival`.

    If `already_counted`, the dynasty's Profit Factor already includes its income and does not change. If
    `from_paper`, `totals` already include its free upgrade, buildings and leader.
    """
    if rival and plan.backer:
        raise UserError("A rival's colony has no contract with the dynasty. Give a rival or a backer, not both.")
    colony, before = _create_colony(game, plan), game.dynasty.profit_factor
    colony.size, colony.invested, colony.site_bonus = size, invested, True
    changes.set_totals(colony, totals or {})
    if rival:
        colony.stage, colony.owner, colony.secret = "rival", validate_name(rival), True
        game.log_note(f"A rival's colony is entered: {colony.name}", secret=True)
        return colony
    game.log_events(HeadlineEvent(title=f"{colony.name} is the dynasty's"))
    if from_paper:
        colony.gift_taken, colony.recording = True, "counted" if already_counted else "uncounted"
    _activate_colony(game, colony, apply_losses=False)
    if already_counted:
        changes.add_profit_factor(game, before - game.dynasty.profit_factor, "it was already counted")
    return colony


def claim_colony_grant(game: Game, grant: ColonyGrant, name: str = "", location: PlaceLocation | str = "") -> Colony:
    """Create the ready-made colony of `grant`. The grant's world, if any, overrides `location`."""
    if not (template := grant.colony):
        raise UserError(f"{grant.name} is a head start. Its points are added automatically when you found a colony.")
    game.entities.remove(grant)
    plan = ColonyPlan(template.type, name, resolve_ref(game, grant.world) or location)
    colony = add_existing_colony(
        game, plan, template.size, {trait: getattr(template, trait) for trait in COLONY_TRAITS}
    )
    colony.gift_taken = True  # the rulebook's totals already include the free upgrade
    return colony


def apply_site_bonus(game: Game, colony: Colony, characteristic: ColonyCharacteristic) -> None:
    """Add the GM's one-time +1 for a well-chosen site to `characteristic`."""
    game.require_role(Role.GM)
    changes.require_dynasty_owned(colony)
    if colony.site_bonus or colony.cycles:
        raise UserError(
            t"A good site gives one bonus, before the first cycle. {Operation.ADJUST_COLONY} changes anything else."
        )
    colony.site_bonus = True
    if characteristic == "size":
        with changes.log_total_changes(game, colony, "a good site"):
            changes.set_size(game, colony, colony.size + 1)
    else:
        changes.apply_trait_gain(game, colony, characteristic, game.dice.roll_formula(1), "a good site")
    changes.finalize_change(game, colony)


def start_in_house_acquisition(
    game: Game, colony: Colony, modifiers: list[Modifier], officers: Sequence[Explorer], roll: int | None = None
) -> AcquisitionTest:
    """Roll the assistance of `officers` and return the one-time in-house Acquisition Test to run."""
    if colony.stage != "founding" or colony.searched:
        raise UserError("The in-house Acquisition Test can be made only once, before the colony is founded.")
    colony.searched, assist_bonus = True, 0
    for officer in officers:
        result = replace(roll_test(game, build_acquisition_request(game, modifiers)).result, who=officer.id)
        game.log_events(SkillTestEvent(result=result, who=officer.id, why="helping"))
        assist_bonus += OFFICER_ASSIST_BONUS * result.passed
    all_modifiers = [*modifiers, Modifier("officers", assist_bonus)]
    return AcquisitionTest(
        what="In-house supplies", modifiers=all_modifiers, roll=roll, passed=[ReduceFoundingCost(colony=colony.id)]
    )


def start_seizure(game: Game, colony: Colony) -> Endeavour:
    if colony.stage != "rival" or colony.secret:
        raise UserError("Only a rival's colony that has been posted to the channel can be seized.")
    if colony.endeavour:
        raise UserError(f"The Endeavour to seize {colony.name} is already under way.")
    reward_text = f"{colony.name} passes to the dynasty, and {colony.owner} becomes a Rival"
    outcomes: tuple[Effects, Effects] = [SeizeColony(colony=colony.id)], [AbandonColony(colony=colony.id)]
    endeavour = start_colony_endeavour(game, colony, f"Seize {colony.name}", "lesser", reward_text, *outcomes)
    colony.endeavour = endeavour.id
    return endeavour


def reveal_colony(game: Game, colony: Colony) -> None:
    """Make a rival's secret colony visible to players."""
    colony.secret = False
    _reveal_world(game, colony)
    game.log_note(f"The explorers learn of {colony.name}, a colony of {colony.owner}")


def complete_colony_endeavour(game: Game, endeavour: Endeavour, *, waive: bool = False) -> list[Effect]:
    """Complete `endeavour` and return the effects to run in its flow.

    With `waive`, which requires the GM role, any missing Achievement Points are awarded first.
    """
    if waive:
        game.require_role(Role.GM)
        services.award_points(
            game,
            endeavour,
            max(0, services.get_required_points(game, endeavour) - endeavour.points),
            "waived by the GM",
        )
    return services.complete_endeavour(game, endeavour)


def rename_colony(game: Game, colony: Colony, text: str) -> None:
    name = validate_name(text)
    if any(
        other_name.casefold() == name.casefold() and colony_id != colony.id
        for colony_id, other_name in _get_colony_names(game).items()
    ):
        raise UserError(f"There is already a colony called {name}. Choose another name.")
    colony.name = name


def set_charter(colony: Colony, text: str) -> None:
    colony.charter = validate_length(MAX_CHARTER_LENGTH, "charter", sanitize_line(text))


def relocate_colony(game: Game, colony: Colony, location: PlaceLocation | str) -> None:
    previous_world = colony.world
    _set_location(colony, location)
    if colony.world != previous_world:
        with changes.log_total_changes(game, colony, "the harvest ends"):
            colony.harvest = None
    if not colony.secret:
        _reveal_world(game, colony)
    game.log_note(f"{colony.name} is at {location.place.name if isinstance(location, PlaceLocation) else colony.place}")


def _set_location(colony: Colony, location: PlaceLocation | str) -> None:
    if isinstance(location, PlaceLocation):
        colony.world, colony.place = location.ref, ""
    else:
        colony.world, colony.place = "", validate_name(location) if location else ""


class ReduceFoundingCost(ColonyEffect):
    """Effect of a passed in-house Acquisition Test: refunds part of the founding cost already paid."""

    do: str = "colony.economise"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        reduction = max(0, min(1 + flow.degrees, MAX_COST_REDUCTION, colony.invested - 1))
        colony.invested = game.log_change("Cost", colony.invested, colony.invested - reduction)
        changes.add_profit_factor(game, reduction, "found in the dynasty's own holdings")


class EstablishColony(ColonyEffect):
    do: str = "colony.establish"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        game.log_events(HeadlineEvent(title=f"{colony.name} is founded"))
        _activate_colony(game, colony, apply_losses=True)
        if isinstance(flow, Endeavour) and (points := flow.surplus // SURPLUS_PER_TRAIT_POINT):
            colony.agenda.append(SpendSurplusPoint(colony=colony.id, left=points))


class SpendSurplusPoint(ColonyEffect):
    """Effect that adds 1 to `trait`, if set, then offers a choice for the next of `left` surplus points."""

    do: str = "colony.endow"

    left: int
    trait: ColonyTrait | None = None

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Iterator[Effect]:
        if self.trait:
            changes.apply_trait_gain(game, colony, self.trait, game.dice.roll_formula(1), "spare Achievement Points")
            changes.finalize_change(game, colony)
        if self.left:
            yield Choice(
                prompt=f"Spare Achievement Points raise a characteristic by 1 ({self.left} left). Which one?",
                options=[
                    ChoiceOption(
                        label=trait.title(), then=[SpendSurplusPoint(colony=colony.id, left=self.left - 1, trait=trait)]
                    )
                    for trait in COLONY_TRAITS
                ],
            )


class SeizeColony(ColonyEffect):
    do: str = "colony.seize"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> Iterator[Effect]:
        game.log_events(HeadlineEvent(title=f"{colony.name} is seized"))
        owner, colony.owner, colony.gift_taken = colony.owner, "", True
        _activate_colony(game, colony, apply_losses=False)
        yield GainStanding(bond="rival", faction=owner)


class AbandonColony(ColonyEffect):
    """Effect that runs when the Endeavour to found or seize the colony is abandoned."""

    do: str = "colony.abandon"

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        colony.endeavour = ""
        if colony.stage == "founding":
            colony.stage = "abandoned"
            colony.clear_pending()
            game.log_note(f"{colony.name} will never be built. The {colony.invested} Profit Factor spent on it is gone")


def _get_colony_names(game: Game) -> dict[str, str]:
    # Secret colonies are excluded for players, so a name conflict cannot reveal one.
    return game.entities.get_names(Colony, open=True, public=None if game.is_gm else True)


def _create_colony(game: Game, plan: ColonyPlan) -> Colony:
    used_names = set(_get_colony_names(game).values())
    if len(used_names) >= MAX_COLONIES:
        raise UserError(f"A campaign has at most {MAX_COLONIES} colonies. Give one up first.")
    default_names = (
        f"{name} {suffix}" if suffix > 1 else name for suffix in count(1) for name in tables.load_colony_tables().names
    )
    colony = Colony(id=game.entities.generate_id(), name="", type=plan.type)
    rename_colony(game, colony, plan.name or next(name for name in default_names if name not in used_names))
    _set_location(colony, plan.location)
    set_charter(colony, plan.charter)
    colony.contract = ColonyContract(backer=validate_name(plan.backer)) if plan.backer else None
    return game.entities.add(colony)


def _reveal_world(game: Game, colony: Colony) -> None:
    if location := resolve_ref(game, colony.world):
        reveal_world_part(game, location, location.place.id)


def _activate_colony(game: Game, colony: Colony, *, apply_losses: bool) -> None:
    colony.stage, colony.endeavour, colony.due = "active", "", game.calendar.day + CYCLE_DAYS
    _reveal_world(game, colony)
    colony.history = [
        changes.finalize_change(game, colony, apply_losses=apply_losses).to_history_entry(game.calendar.day)
    ]
    game.queue_post(colony)
