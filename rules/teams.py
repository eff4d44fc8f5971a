"""The one location of each explorer: aboard, with the team of a site, expedition or trek, or landed on a world.

The location is computed from the `team` of each open `TeamHost`, then from `Explorer.landed_on`. Closing or deleting a
host therefore cannot leave an explorer at it. Every change of location goes through this module.

A change may queue effects in a site's agenda, so the caller must run the engine afterwards.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import singledispatch
from typing import Protocol, cast

from rules.crew import Explorer
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.errors import UserError
from rules.flows import Flow, import_rule_modules
from rules.game import Game
from rules.operations import Operation

UNKNOWN_WORLD_NAME = "an uncharted world"
_HOST_KINDS = ("site", "expedition", "trek")  # in order of precedence
_WORLD_CONTAINER_KINDS = ("system", "planet")


@dataclass(frozen=True, slots=True)
class TeamScope:
    """The location of a team. `site_id` is the id of a site, or of the site that an expedition has dealt."""

    kind: str
    world: str
    site_id: str

    def is_compatible_with(self, other: TeamScope) -> bool:
        """Return whether both are one location: hosts of different kinds that share a world or a site id."""
        return self.kind != other.kind and bool(
            (self.world and self.world == other.world) or (self.site_id and self.site_id == other.site_id)
        )


class TeamHost(Entity):
    """Base class for an entity that has a team. The team is off the ship while the entity is indexed as open."""

    def get_team_ids(self) -> list[str]:
        """Return the mutable list of the team's explorer ids."""
        raise NotImplementedError

    def get_team_scope(self) -> TeamScope:
        """Return the location of the team."""
        raise NotImplementedError

    @property
    def has_default_team(self) -> bool:
        """Whether every explorer with no other location is here, although `get_team_ids` is empty."""
        return False

    @property
    def is_team_locked(self) -> bool:
        """Whether only a GM can return one member to the ship."""
        return False


@singledispatch
def release_member(host: TeamHost, game: Game, explorer_id: str) -> None:
    """Remove `explorer_id` from the team of `host`. Each host type registers an implementation."""
    raise NotImplementedError


@singledispatch
def release_team(host: TeamHost, game: Game) -> None:
    """End the visit of the whole team of `host`, so that it can return. Each host type registers an implementation."""
    raise NotImplementedError


@dataclass(frozen=True, slots=True)
class ExplorerLocation:
    """A location off the ship. `host_key` is None for an explorer who is on `world` with no open site or expedition."""

    world: str
    host_key: EntityKey | None = None


@dataclass(frozen=True, slots=True)
class AwayTeam:
    """The explorers at one location. `location_text`, such as "at The Vault on Dross", has only public names."""

    members: tuple[Explorer, ...]
    location: ExplorerLocation
    location_text: str

    def format_sentence(self) -> str:
        """Return a sentence such as "Isolde and Kade are at The Vault on Dross."."""
        *other_names, last_name = (member.name for member in self.members)
        subject = f"{', '.join(other_names)} and {last_name} are" if other_names else f"{last_name} is"
        return f"{subject} {self.location_text}."


class _World(Protocol):
    name: str
    revealed: bool


class _WorldContainer(Protocol):
    def find_place(self, place_id: str) -> _World | None: ...


def list_open_hosts(game: Game) -> list[TeamHost]:
    """Return the open sites, then expeditions, then treks, each newest first."""
    import_rule_modules()
    return [
        cast("TeamHost", host) for kind in _HOST_KINDS for host in game.entities.find_all(ENTITY_TYPES[kind], open=True)
    ]


def get_locations(game: Game) -> dict[str, ExplorerLocation]:
    """Return the location of each explorer who is off the ship, by explorer id in seating order."""
    crew, locations = game.crew, dict[str, ExplorerLocation]()
    hosts = list_open_hosts(game) if crew else []
    default_host = next((host for host in hosts if host.has_default_team), None)
    for explorer in crew:
        host = next((host for host in hosts if explorer.id in host.get_team_ids()), None)
        if not host and default_host and explorer.landed_on in ("", default_host.get_team_scope().world):
            host = default_host
        if host:
            locations[explorer.id] = ExplorerLocation(host.get_team_scope().world, host.key)
        elif explorer.landed_on:
            locations[explorer.id] = ExplorerLocation(explorer.landed_on)
    return locations


def list_explorers_aboard(game: Game) -> list[Explorer]:
    """Return the explorers who are on the flagship, in seating order."""
    return list_explorers_with(game, None)


def list_explorers_with(game: Game, explorer: Explorer | None) -> list[Explorer]:
    """Return the crew at the location of `explorer`, who is included, in seating order. None means the flagship."""
    locations = get_locations(game)
    location = locations.get(explorer.id) if explorer else None
    return [other for other in game.crew if locations.get(other.id) == location]


def is_same_location(game: Game, first: Explorer, second: Explorer) -> bool:
    locations = get_locations(game)
    return locations.get(first.id) == locations.get(second.id)


def list_away_teams(game: Game) -> list[AwayTeam]:
    """Return the explorers who are off the ship, grouped by location. The result is safe to show to players."""
    locations = get_locations(game)
    return [
        AwayTeam(
            tuple(explorer for explorer in game.crew if locations.get(explorer.id) == location),
            location,
            format_location(game, location),
        )
        for location in dict.fromkeys(locations.values())
    ]


def format_location(game: Game, location: ExplorerLocation) -> str:
    """Return `location` as a phrase such as "at The Vault on Dross". An unrevealed world is not named."""
    world_name = _get_public_world_name(game, location.world)
    if location.host_key is None:
        return f"on {world_name or UNKNOWN_WORLD_NAME}"
    kind, host_id = location.host_key
    host_name = game.entities.require(ENTITY_TYPES[kind], host_id).get_index_fields().name
    host_text = {"site": f"at {host_name}", "trek": "on a trek"}.get(kind, f"with the expedition {host_name}")
    return f"{host_text} on {world_name}" if world_name else host_text


def require_ship_presence(game: Game, taker: Explorer, eligible_ids: Collection[str]) -> None:
    """Raise UserError if `taker` is off the ship while an explorer who can take a shipboard test is aboard.

    Empty `eligible_ids` means any explorer. If no eligible explorer is aboard, or for a GM, the test is allowed, so
    that a pending test always has a taker.
    """
    locations = {} if game.is_gm else get_locations(game)
    if taker.id in locations and any(
        explorer.id not in locations and (not eligible_ids or explorer.id in eligible_ids) for explorer in game.crew
    ):
        raise UserError(
            t"This test is made on the ship, and {taker.name} is {format_location(game, locations[taker.id])}. "
            t"Leave it to an explorer who is aboard, or press Return to ship on {Operation.SHOW_SHEET}."
        )


def move_to_host(game: Game, explorer: Explorer, host: TeamHost) -> None:
    """Add `explorer` to the team of the open `host`, and remove them from every team at another location."""
    scope = host.get_team_scope()
    for other_host in _list_hosts_of(game, explorer):
        if other_host is not host and not scope.is_compatible_with(other_host.get_team_scope()):
            release_member(other_host, game, explorer.id)
    if explorer.id not in host.get_team_ids():
        host.get_team_ids().append(explorer.id)
    explorer.team_key = host.key
    if explorer.landed_on != scope.world:
        explorer.landed_on = ""


def list_landed_explorers(game: Game, host: TeamHost) -> list[Explorer]:
    """Return the explorers on the world of `host` who can join its team without leaving another."""
    scope, locations = host.get_team_scope(), get_locations(game)
    busy_ids = {
        explorer_id
        for other_host in list_open_hosts(game)
        if other_host is not host and not scope.is_compatible_with(other_host.get_team_scope())
        for explorer_id in other_host.get_team_ids()
    }
    return [
        explorer
        for explorer in game.crew
        if (location := locations.get(explorer.id))
        and scope.world
        and location.world == scope.world
        and explorer.id not in busy_ids
    ]


def land_team(game: Game, host: TeamHost, explorer_ids: Collection[str]) -> None:
    """Leave `explorer_ids`, the team of the closing `host`, on its world. If it has no world, they return aboard."""
    for explorer in game.crew:
        if explorer.id in explorer_ids:
            explorer.landed_on, explorer.team_key = host.get_team_scope().world, None


def return_aboard(game: Game, explorer: Explorer) -> None:
    """Remove `explorer` from every team and world.

    Raises UserError if a team is locked and the current user is not a GM.
    """
    for host in _list_hosts_of(game, explorer):
        _leave_host(game, explorer, host)
    explorer.landed_on, explorer.team_key = "", None
    for host in list_open_hosts(game):
        if host.has_default_team:
            release_member(host, game, explorer.id)


def recall_teams(game: Game) -> None:
    """Bring every explorer aboard. Their sites can be revisited, and their expeditions stay open with no team.

    The days spent at a site are queued in its agenda, so the caller must run the engine afterwards.
    """
    away_ids = get_locations(game).keys()
    for host in reversed(list_open_hosts(game)):
        if host.has_default_team or not away_ids.isdisjoint(host.get_team_ids()):
            release_team(host, game)
    for explorer in game.crew:
        if explorer.id in away_ids:
            explorer.landed_on, explorer.team_key = "", None
            game.log_note("Returns to the ship", explorer_id=explorer.id)


def _list_hosts_of(game: Game, explorer: Explorer) -> list[TeamHost]:
    return [host for host in list_open_hosts(game) if explorer.id in host.get_team_ids()]


def _leave_host(game: Game, explorer: Explorer, host: TeamHost) -> None:
    if host.kind == "trek" and isinstance(host, Flow) and host.waiting and not game.is_gm:
        raise UserError(f"{explorer.name} is on a trek, whose team must first answer its test or choice.")
    if host.is_team_locked and not game.is_gm:
        raise UserError(
            f"{explorer.name} is at {host.get_index_fields().name}, where the team must leave together. "
            "Finish that site or press Walk away there first, or ask a GM to change its team."
        )
    release_member(host, game, explorer.id)


def _get_public_world_name(game: Game, world_ref: str) -> str:
    """Return the name of `world_ref` if it is revealed. Looks up types by kind, since `rules.worlds` imports this."""
    container_id, _, place_id = world_ref.partition(".")
    for kind in _WORLD_CONTAINER_KINDS if place_id else ():
        if container := game.entities.get(ENTITY_TYPES[kind], container_id):
            world = cast("_WorldContainer", container).find_place(place_id)
            return world.name if world and world.revealed else ""
    return ""


def list_explorer_hosts(game: Game, explorer_id: str) -> list[TeamHost]:
    """Return the open hosts at which `explorer_id` is: at most a site and an expedition that share a location."""
    location = get_locations(game).get(explorer_id)
    return [
        host
        for host in (list_open_hosts(game) if location else ())
        if explorer_id in host.get_team_ids() or (location and location.host_key == host.key)
    ]
