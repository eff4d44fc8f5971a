"""Viewer-specific projections of a colony. Screens and images use only these."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.colony import harvest, tables
from rules.colony.models import (
    MAX_COLONY_SIZE,
    Colony,
    ColonyContract,
    ColonyHistoryEntry,
    ColonyLeader,
    ColonyStage,
    HarvestPolicy,
    Infrastructure,
    SupportUpgrade,
)
from rules.colony.profile import (
    ColonyProfile,
    compute_contract_share,
    compute_income,
    compute_profile,
    divide_rounding_up,
    get_trait_state,
)
from rules.colony.tables import COLONY_TRAITS
from rules.dice import parse_formula
from rules.discovery.projections import list_visible_sites
from rules.game import Game
from rules.worlds import deposits
from rules.worlds import tables as world_tables
from rules.worlds.projections import PlaceProjection, project_deposit, project_place
from rules.worlds.repository import resolve_ref

HAZARDOUS_TERRITORY_TRAITS = ("broken-ground", "desolate", "extreme-temperature", "ruined", "stagnant", "virulent")


@dataclass(frozen=True, slots=True)
class ColonyHazardProjection:
    name: str
    summary: str


@dataclass(frozen=True, slots=True)
class HarvestProjection:
    """The deposit that a colony harvests. `abundance` is None if it is hidden from the viewer."""

    name: str
    abundance: int | None
    conservative: bool
    ill_omened: bool  # false if the resource is hidden from the viewer


@dataclass(frozen=True, slots=True)
class ColonyDetailsProjection:
    """The colony details that only its owner and the GM may see."""

    profile: ColonyProfile
    share: int  # the dynasty's contractual share of the value
    income: int  # `share` less any stakes sold
    invested: int
    contract: ColonyContract | None
    leader: ColonyLeader | None
    infrastructure: tuple[Infrastructure, ...]
    upgrades: tuple[SupportUpgrade, ...]
    free_upgrade_name: str  # empty if there is none or it has been claimed
    harvest_status: HarvestProjection | None
    policy: HarvestPolicy
    penance: bool
    finds: int
    growth_bonus: int
    cycles: int
    due: int | None
    history: tuple[ColonyHistoryEntry, ...]  # ends with an entry for the current day
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ColonyProjection:
    """A colony as one viewer sees it. `details` is None when a player views a rival's colony."""

    id: str
    name: str
    type: tables.ColonyTypeRow
    stage: ColonyStage
    size: int
    location_name: str
    owner: str
    charter: str
    details: ColonyDetailsProjection | None

    @property
    def size_name(self) -> str:
        return tables.load_colony_tables().sizes.get_row(self.size).name


def project_colony(game: Game, colony: Colony, *, gm: bool = False) -> ColonyProjection:
    """Return `colony` as players, or the GM if `gm`, see it. The caller must check that it is visible."""
    world = _project_world(game, colony, gm)
    location_name, is_restricted = world.name if world else colony.place, bool(colony.owner) and not gm
    details = None if is_restricted else _project_details(game, colony, gm)
    charter = "" if is_restricted else colony.charter
    return ColonyProjection(
        colony.id, colony.name, colony.row, colony.stage, colony.size, location_name, colony.owner, charter, details
    )


def list_visible_colonies(game: Game, world: str) -> list[Colony]:
    """Return the colonies that players know of on `world`, or on all known worlds if it is a system id."""
    parent_id, _, location_id = world.partition(".")
    candidates = game.entities.find_all(Colony, parent=parent_id, public=True, open=True) if parent_id else []
    return [
        colony
        for colony in candidates
        if (not location_id or colony.world == world) and _project_world(game, colony, False)
    ]


def list_known_hazards(game: Game, colony: Colony) -> list[ColonyHazardProjection]:
    """Return the hazards that players know of on `colony`'s world, discovery site phenomena first."""
    if not (world := _project_world(game, colony, False)):
        return []
    sites = list_visible_sites(game, colony.world)
    site_hazards = [
        ColonyHazardProjection(f"{phenomenon.name}, at {site.name}", phenomenon.summary)
        for site in sites
        for phenomenon in site.phenomena
    ]
    return list(dict.fromkeys([*site_hazards, *_iter_environment_hazards(world)]))


def compute_size_change_percent(colony: Colony, size_delta: int) -> int:
    """Return the percentage chance that the next growth roll changes Size by `size_delta`."""
    table = tables.load_colony_tables().growth
    if colony.size + size_delta > MAX_COLONY_SIZE:
        return 0
    face_count = sum(table.get_row(face + colony.growth_bonus).size == size_delta for face in range(1, table.die + 1))
    # An agricultural colony prevents a loss of Size on a d10 roll of `endures` or more.
    unprevented_faces = colony.row.endures - 1 if size_delta < 0 and colony.row.endures else 10
    return 10 * face_count * unprevented_faces // table.die


def compute_profile_after_growth(colony: Colony) -> ColonyProfile:
    """Return the profile that `colony` would have with Size +1 and the resulting infrastructure need."""
    if colony.size == MAX_COLONY_SIZE:
        return compute_profile(colony)
    need = Infrastructure(id="", type=tables.load_colony_tables().infrastructure.rows[0].id)
    update = {"size": colony.size + 1, "infrastructure": [*colony.infrastructure, need]}
    return compute_profile(colony.model_copy(update=update))


def _project_world(game: Game, colony: Colony, gm: bool) -> PlaceProjection | None:
    location = resolve_ref(game, colony.world)
    return project_place(location.place, gm=gm) if location and (gm or location.place.revealed) else None


def _iter_environment_hazards(world: PlaceProjection) -> Iterator[ColonyHazardProjection]:
    planets, traits = world_tables.load_planet_tables(), world_tables.load_environment_tables().traits
    if world.warp_storm:
        yield ColonyHazardProjection("Warp storm", "The world lies within one.")
    if world.atmosphere and (atmosphere := planets.atmospheres[world.atmosphere]).summary:
        yield ColonyHazardProjection(
            "No atmosphere" if atmosphere.id == "none" else f"{atmosphere.name} atmosphere", atmosphere.summary
        )
    if world.composition and (composition := planets.compositions[world.composition]).id != "pure":
        yield ColonyHazardProjection(f"{composition.name} air", composition.summary)
    if world.climate and (climate := planets.climates[world.climate]).extreme:
        yield ColonyHazardProjection(climate.name, climate.summary)
    if world.gravity and (gravity := planets.get_gravity(world.gravity)).summary:
        yield ColonyHazardProjection(gravity.name, gravity.summary)
    for territory in world.territories:
        yield from (
            ColonyHazardProjection(f"{traits[trait_id].name} land", traits[trait_id].summary)
            for trait_id in territory.traits
            if trait_id in HAZARDOUS_TERRITORY_TRAITS
        )


def _project_details(game: Game, colony: Colony, gm: bool) -> ColonyDetailsProjection:
    current_profile, today = compute_profile(colony), game.calendar.day
    free_upgrade_name = (
        tables.load_colony_tables().upgrades[colony.row.gift].name if colony.row.gift and not colony.gift_taken else ""
    )
    history = (
        [*colony.history, current_profile.to_history_entry(max(today, colony.history[-1].day))]
        if colony.history
        else []
    )
    details = ColonyDetailsProjection(
        profile=current_profile,
        share=compute_contract_share(colony, current_profile.value),
        income=compute_income(colony, current_profile.value),
        invested=colony.invested,
        contract=colony.contract,
        leader=colony.leader,
        infrastructure=tuple(colony.infrastructure),
        upgrades=tuple(colony.upgrades),
        free_upgrade_name=free_upgrade_name,
        harvest_status=_project_harvest(game, colony, gm),
        policy=colony.policy,
        penance=colony.penance,
        finds=colony.finds,
        growth_bonus=colony.growth_bonus,
        cycles=colony.cycles,
        due=colony.due if colony.is_running else None,
        history=tuple(history),
    )
    return replace(details, warnings=tuple(_iter_warnings(colony, details))) if colony.is_running else details


def _project_harvest(game: Game, colony: Colony, gm: bool) -> HarvestProjection | None:
    if not colony.harvest:
        return None
    source, conservative = harvest.find_harvested_deposit(game, colony), colony.harvest.conservative
    if not source or not (gm or (source[0].place.revealed and source[1].revealed)):
        return HarvestProjection(deposits.CATEGORY_NAMES[colony.harvest.category], None, conservative, ill_omened=False)
    deposit_projection = project_deposit(source[1], gm=gm)
    row = (
        world_tables.load_resource_tables()
        .types[deposit_projection.category]
        .rows_by_id.get(deposit_projection.resource)
    )
    name = deposits.get_resource_name(deposit_projection.category, deposit_projection.resource)
    return HarvestProjection(name, deposit_projection.abundance, conservative, bool(row and row.ill_omened))


def _iter_warnings(colony: Colony, details: ColonyDetailsProjection) -> Iterator[str]:
    """Yield warnings about current crises, then about imminent problems."""
    current_profile, harvest_status = details.profile, details.harvest_status
    yield from (f"{state.name}. {state.summary}" for state in current_profile.crises)
    for affliction in colony.afflictions:
        effects = [f"{trait.title()} {amount:+}" for trait, amount in affliction.penalties.items()]
        effects += [f"{trait.title()} -{amount} at each report" for trait, amount in affliction.decay.items()]
        duration = "until it is dealt with" if affliction.end_day is None else "until it passes"
        yield f"{affliction.name}: {', '.join(effects) or 'a threat'} {duration}."
    if current_profile.has_state("anarchy") or colony.collapse_cause:
        return
    if traits_at_one := [trait for trait in COLONY_TRAITS if current_profile.totals[trait] == 1]:
        threats = (f"{trait.title()} ({get_trait_state(trait, crisis=True).name})" for trait in traits_at_one)
        yield f"At 1, so any loss starts a crisis: {', '.join(threats)}."
    if colony.size < MAX_COLONY_SIZE:
        grown_profile, percent = compute_profile_after_growth(colony), compute_size_change_percent(colony, 1)
        if new_crises := [state.name for state in grown_profile.crises if not current_profile.has_state(state.id)]:
            yield f"If it grows ({percent}%), it falls into {' and '.join(new_crises)}."
        elif grown_profile.value < current_profile.value:
            yield f"If it grows ({percent}%), it outgrows its bonuses and its value falls to {grown_profile.value}."
    if colony.size == 1 and (percent := compute_size_change_percent(colony, -1)):
        yield f"If it shrinks ({percent}%), it needs a rescue or it becomes a Ghost Town."
    if harvest_status and harvest_status.ill_omened:
        yield "The ruins cost 1 Complacency and 1 Order each cycle. At 0, the colony goes mad."
    if (
        harvest_status
        and harvest_status.abundance is not None
        and harvest_status.abundance <= _get_max_cycle_depletion(colony)
    ):
        yield "The next harvest may exhaust the deposit."
    if (
        harvest_status
        and colony.policy == "profit"
        and current_profile.totals["complacency"] <= _get_max_roll(harvest.COMPLACENCY_LOSS_DICE)
    ):
        yield "Taking the next harvest's profit may start riots."


def _get_max_roll(amount: int | str) -> int:
    formula = parse_formula(str(amount))
    return formula.constant + sum(count * sides for count, sides in formula.groups)


def _get_max_cycle_depletion(colony: Colony) -> int:
    return divide_rounding_up(_get_max_roll(harvest.get_yearly_depletion(colony)), harvest.CYCLES_PER_YEAR)
