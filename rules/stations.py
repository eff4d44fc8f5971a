"""Officers' stations on the flagship, and the station that each ship test belongs to (house rules)."""

from collections.abc import Iterable
from enum import StrEnum

from rules.characters.careers import find_career
from rules.crew import Explorer
from rules.game import Game
from rules.skills import includes_skill


class Station(StrEnum):
    """A post on the flagship. The values are saved in `Campaign.stations`."""

    COMMAND = "command"
    HELM = "helm"
    AUGURS = "augurs"
    GUNNERY = "gunnery"
    ENGINARIUM = "enginarium"
    NAVIGATOR = "navigator"
    ASTROPATH = "astropath"
    CHIRURGEON = "chirurgeon"
    CONFESSOR = "confessor"
    FACTOR = "factor"

    @property
    def label(self) -> str:
        """The station's display name."""
        return self.value.title()


STATION_SKILLS: dict[Station, tuple[str, ...]] = {
    Station.COMMAND: ("Command", "Intimidate"),
    Station.HELM: ("Pilot",),
    Station.AUGURS: ("Scrutiny", "Awareness"),
    Station.GUNNERY: ("Ballistic Skill",),
    Station.ENGINARIUM: ("Tech-Use",),
    Station.NAVIGATOR: ("Navigation",),
    Station.ASTROPATH: ("Psyniscience",),
    Station.CHIRURGEON: ("Medicae",),
    Station.CONFESSOR: ("Charm", "Willpower"),
    Station.FACTOR: ("Commerce", "Barter", "Evaluate"),
}
_STATIONS_BY_CAREER_ID = {
    "rogue_trader": Station.COMMAND,
    "arch_militant": Station.GUNNERY,
    "astropath": Station.ASTROPATH,
    "explorator": Station.ENGINARIUM,
    "missionary": Station.CONFESSOR,
    "navigator": Station.NAVIGATOR,
    "seneschal": Station.FACTOR,
    "void_master": Station.HELM,
}


def find_career_station(explorer: Explorer) -> Station | None:
    """Return the usual station of the career of `explorer`, or None if the career is not one of the rulebook's."""
    career = find_career(explorer.career) if explorer.career else None
    return _STATIONS_BY_CAREER_ID.get(career.id) if career else None


def find_officer(game: Game, station: Station | str) -> Explorer | None:
    """Return the crew member posted to `station`, wherever they are now, or None if it is vacant."""
    stations = game.campaign.stations
    return next((explorer for explorer in game.crew if station in stations.get(explorer.id, ())), None)


def list_explorer_stations(game: Game, explorer: Explorer) -> list[Station]:
    """Return the stations that `explorer` holds."""
    return [station for station in Station if station in game.campaign.stations.get(explorer.id, ())]


def list_skill_stations(skills: Iterable[str]) -> list[Station]:
    """Return the stations that test any of `skills`, in the order of `skills`."""
    return [
        station
        for skill in skills
        for station, station_skills in STATION_SKILLS.items()
        if any(includes_skill(base_skill, skill) for base_skill in station_skills)
    ]


def post_officer(game: Game, station: Station, explorer: Explorer | None) -> None:
    """Post `explorer` to `station` in place of its holder, or vacate it if `explorer` is None."""
    if explorer is find_officer(game, station):
        return
    game.campaign.stations = {
        officer_id: other_stations
        for officer_id, stations in game.campaign.stations.items()
        if (other_stations := [other for other in stations if other != station])
    }
    if explorer:
        game.campaign.stations.setdefault(explorer.id, []).append(station.value)
        game.log_note(f"Takes the {station.label} station", explorer_id=explorer.id)
    else:
        game.log_note(f"The {station.label} station is vacant")
