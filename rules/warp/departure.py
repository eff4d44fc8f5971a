"""Departures of the flagship: the question about away teams, the trip to the jump point, and entering the warp."""

from collections.abc import Iterator

from rules import teams
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.effects import LogNote
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.references import SystemId
from rules.warp import services
from rules.warp.interruptions import RecallTeams
from rules.warp.models import VoyageCourse
from rules.worlds import travel
from rules.worlds.models import Place, StarSystem
from rules.worlds.surroundings import LocationKind, find_current_system, get_flagship_location

MAX_LISTED_TEAMS = 4


def build_team_question(game: Game, departure: Effect) -> Choice | None:
    """Return a choice to recall the away teams and run `departure`, or None if every explorer is aboard."""
    if not (away_teams := teams.list_away_teams(game)):
        return None
    # The prompt is saved, so it has no explorer's name, which must remain erasable.
    sentences = [
        f"{format_count(len(team.members), 'explorer is', 'explorers are')} {team.location_text}."
        for team in away_teams[:MAX_LISTED_TEAMS]
    ]
    return Choice(
        prompt=f"{' '.join(sentences)} The ship cannot leave without them.",
        by=Role.GM if game.is_gm else Role.CAPTAIN,
        options=[
            ChoiceOption(
                label="Recall them and leave",
                detail="They come aboard now, and can return later",
                then=[RecallTeams(), departure],
            ),
            ChoiceOption(label="Stay", detail="The ship does not move", then=[LogNote(text="The ship stays")]),
        ],
    )


def build_trip(game: Game, system: StarSystem, end: Place | None, days: int | None = None) -> list[Effect]:
    """Return the effects of a trip to `end`, or the question about away teams that precedes them.

    Raises UserError if the trip is invalid.
    """
    travel.plan_trip(game, system, end, days)
    question = build_team_question(game, StartTrip(system=system.id, place=end.id if end else "", days=days))
    return [question] if question else travel.build_trip_effects(game, system, end, days)


def build_departure(game: Game, course: VoyageCourse, *, skips_trip_out: bool = False) -> list[Effect]:
    """Return the effects that precede and start the voyage on `course`, or [] if it can begin at once.

    Raises UserError if the ship cannot sail, or if a player sets `skips_trip_out`.
    """
    game.require_role(Role.CAPTAIN)
    if skips_trip_out and not game.is_gm:
        raise UserError("Only a GM can skip the trip to the jump point. Leave `skip_trip_out` out.")
    services.require_ready_to_sail(game, course, allows_broken_components=game.is_gm)
    entry = EnterWarp(course=course, origin=game.surroundings.system, ordered_by_gm=game.is_gm)
    departure = entry if skips_trip_out else SailToJumpPoint(then=[entry])
    if question := build_team_question(game, departure):
        return [question]
    if skips_trip_out and needs_trip_out(game):
        game.log_note("The GM skips the trip to the jump point")
    return [departure] if needs_trip_out(game) and not skips_trip_out else []


def needs_trip_out(game: Game) -> bool:
    """Return whether the flagship is in a system, and not at its jump point."""
    return get_flagship_location(game).kind in (LocationKind.AT_PLACE, LocationKind.BETWEEN_PLACES)


class StartTrip(Effect):
    """Effect that starts a trip from the ship's current location. Raises UserError if it has become invalid."""

    do: str = "warp.start_trip"

    system: SystemId
    place: str = ""  # blank for the jump point
    days: int | None = None

    def apply(self, game: Game, flow: Flow) -> list[Effect]:
        system = game.entities.get(StarSystem, self.system)
        end = system.find_place(self.place) if system else None
        if not system or (self.place and not end):
            raise UserError("That destination no longer exists. Press Stay, and choose another.")
        return travel.build_trip_effects(game, system, end, self.days)


class SailToJumpPoint(Effect):
    """Effect that runs the trip to the jump point, if one is needed, and then `then`."""

    do: str = "warp.sail_out"

    then: Effects

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        if needs_trip_out(game) and (system := find_current_system(game)):
            yield from travel.build_trip_effects(game, system, None)
        yield from self.then


class EnterWarp(Effect):
    """Effect that starts and posts the voyage on `course`, which was plotted from the system `origin`.

    If the ship can no longer sail, it logs the reason instead, so that the trip to the jump point stands.
    """

    do: str = "warp.enter"

    course: VoyageCourse
    origin: SystemId = ""
    ordered_by_gm: bool = False

    def apply(self, game: Game, flow: Flow) -> None:
        try:
            services.require_ready_to_sail(game, self.course, allows_broken_components=self.ordered_by_gm)
        except UserError as error:
            game.log_note(t"The voyage does not start. {error.message}")
            return
        if game.surroundings.system != self.origin:
            game.log_note("The voyage does not start, because the ship has moved since its course was plotted")
            return
        voyage, effects = services.create_voyage(game, self.course.model_copy(deep=True))
        voyage.agenda = effects
        game.queue_post(voyage)
