"""The screens and controls of the seating order, the stations, and a user's characters."""

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    MAX_SELECT_OPTIONS,
    PrivateScreen,
    PublicScreen,
    Screen,
    SelectOption,
    Text,
    format_events,
    format_subtext,
    join_with_dots,
)
from rules.campaign import roles
from rules.campaign.creation import list_user_explorers
from rules.crew import Explorer, Role
from rules.game import Game
from rules.models import Campaign
from rules.stations import STATION_SKILLS, Station, find_officer


def build_seating_screen(game: Game, *, public: bool) -> Screen:
    seats = [
        t"{seat_number}. {member.name}{' (Captain)' * (member is game.captain)}{' (NPC)' * member.is_npc}"
        for seat_number, member in enumerate(game.crew, 1)
    ]
    screen_type = PublicScreen if public else PrivateScreen
    return screen_type(t"### Seating", seats, format_subtext("The last seat is next to the first."))


def build_stations_screen(game: Game) -> PrivateScreen:
    officers = {station: find_officer(game, station) for station in Station}
    return PrivateScreen(
        format_events(game, game.events),
        t"### Stations",
        [
            [t"**{station.label}** {officer.name if officer else 'vacant'}", _format_station_skills(station)]
            for station, officer in officers.items()
        ],
        "A test of the ship goes to its officer first, and anyone can step in. Post one with /crew post.",
    )


def _format_station_skills(station: Station) -> Text:
    return format_subtext(", ".join(STATION_SKILLS[station]))


@control_handler("crew.switch", Campaign, Role.ANYONE, StalenessPolicy.SHARED)
def _switch_character(ctx: Context, _: Campaign, explorer_id: str) -> Response:
    roles.switch_explorer(ctx.game, ctx.game.entities.require(Explorer, explorer_id))
    return build_characters_screen(ctx.game)


def build_characters_screen(game: Game) -> PrivateScreen:
    """Return the list of the user's characters, with a select that switches between them."""
    explorers, active_explorer = list_user_explorers(game, game.user_id), game.current_explorer
    descriptions = {
        explorer.id: join_with_dots(
            explorer.career, "active" if explorer is active_explorer else "aboard" if explorer.aboard else "in reserve"
        )
        for explorer in explorers
    }
    options = [
        SelectOption(explorer.id, explorer.name, descriptions[explorer.id])
        for explorer in explorers[:MAX_SELECT_OPTIONS]
        if explorer is not active_explorer
    ]
    return PrivateScreen(
        t"### You are playing {active_explorer.name}" if active_explorer else t"### You have no character aboard",
        [t"- **{explorer.name}** · {descriptions[explorer.id]}" for explorer in explorers],
        format_subtext("The new option of /crew switch adds a character. /crew leave puts one in reserve."),
        _switch_character.build_select(game.campaign, "Switch to…", options),
    )
