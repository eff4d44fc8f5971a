"""The warp event table (`data/events.toml`) and the effects that start, show and end an event."""

from collections.abc import Iterator
from functools import cache

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.ships.models import get_flagship
from rules.table_overrides import ADDED_ROW_ID, AddedRow, list_added_rows, list_enabled_rows
from rules.tables import Catalogue, CatalogueRow, load_table
from rules.warp.models import Voyage, VoyageEffect, VoyageIncident, get_active_blocker
from rules.warp.tables import WarpEventCategory

CLEAR_SAILING_ID = "clear_sailing"


class WarpEventRow(CatalogueRow):
    category: WarpEventCategory
    drawn: bool = True  # can be selected at random; such events in a category are equally likely
    effects: Effects = []
    guise: str = ""  # id of the event shown to players instead; its effects run until `RevealTrueEvent`
    secret: str = ""  # text logged for the GM when the event starts
    found: Effects = []  # effects that run after `RevealTrueEvent`


class WarpEventCatalogue(Catalogue[WarpEventRow]):
    episodes: dict[str, Effects]  # named effect lists that several events share

    def list_by_category(self, category: WarpEventCategory) -> list[WarpEventRow]:
        return [event for event in self.rows if event.category is category and event.drawn]

    def get_apparent_event(self, event_id: str) -> WarpEventRow:
        """Return the event that players initially see for `event_id`: its disguise, or the event itself."""
        return self[self[event_id].guise or event_id]

    def get_true_event(self, incident: VoyageIncident) -> WarpEventRow:
        if not (row := incident.added_row):
            return self[incident.event]
        category = next(
            (entry for entry in WarpEventCategory if row.target == f"warp.{entry}"), self[ADDED_ROW_ID].category
        )
        return WarpEventRow.model_validate(row.build_row_fields() | {"category": category})

    def get_visible_event(self, incident: VoyageIncident) -> WarpEventRow:
        event = self.get_true_event(incident)
        return self[event.guise] if event.guise and not incident.unmasked else event


@cache
def load_warp_events() -> WarpEventCatalogue:
    return load_table(__package__, "events", WarpEventCatalogue)


def draw_event(game: Game, category: WarpEventCategory) -> tuple[str, AddedRow | None]:
    """Return a random event's id, with its row if the GM added it. A category without rows gives clear sailing."""
    target = f"warp.{category}"
    rows = list_enabled_rows(game, target, load_warp_events().list_by_category(category))
    candidates: list[tuple[str, AddedRow | None]] = [(row.id, None) for row in rows]
    candidates += [(ADDED_ROW_ID, row) for row in list_added_rows(game, target)]
    return game.dice.pick_one(candidates) if candidates else (CLEAR_SAILING_ID, None)


def build_event_headline(event: WarpEventRow) -> HeadlineEvent:
    citation = "The GM's own" if event.id == ADDED_ROW_ID else load_warp_events().format_citation()
    return HeadlineEvent(
        title=event.name,
        summary=event.summary,
        source=f"{event.category.label} · {citation}",
    )


class BeginWarpEvent(VoyageEffect):
    """Effect that starts `event`, nested in any active event.

    If `Campaign.preview_events` is set, the GM reviews it before players see it.
    """

    do: str = "warp.event"

    event: str
    day: int = 0  # day of the course; 0 for the current day
    throws: list[RollEvent] = []
    vetted: bool = False  # the GM has already reviewed it, so no preview is needed
    added_row: AddedRow | None = None

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        if get_active_blocker(voyage, get_flagship(game)):
            return
        voyage.playing.append(len(voyage.chronicle))
        voyage.chronicle.append(
            VoyageIncident(
                event=self.event, day=self.day or voyage.sailed, throws=self.throws, added_row=self.added_row
            )
        )
        if game.campaign.preview_events and not self.vetted and self.event != CLEAR_SAILING_ID:
            options = [ChoiceOption(label="Play this event", then=[ShowWarpEvent()])]
            yield Choice(prompt="The players have not seen this event yet.", by=Role.GM, secret=True, options=options)
        else:
            yield ShowWarpEvent()
        yield EndWarpEvent()


class ShowWarpEvent(VoyageEffect):
    do: str = "warp.show"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Effects:
        incident = voyage.active_incident
        assert incident
        incident.shown, apparent_event = True, load_warp_events().get_visible_event(incident)
        if incident.event != CLEAR_SAILING_ID:
            game.log_events(build_event_headline(apparent_event))
            voyage.asked_before = voyage.decisions_asked
        elif voyage.passage:
            game.log_note(f"Day {incident.day}: {apparent_event.name}")
        game.log_events(*incident.throws)
        if secret := load_warp_events()[incident.event].secret:
            game.log_note(secret, secret=True)
        return apparent_event.effects


class EndWarpEvent(VoyageEffect):
    """Effect that ends the active event. It also marks the agenda position that a GM's skip jumps to."""

    do: str = "warp.close"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        incident = voyage.chronicle[voyage.playing.pop()]
        incident.skipped |= not incident.shown


class RevealTrueEvent(VoyageEffect):
    """Effect that reveals the active event's true identity to players and runs its `found` effects."""

    do: str = "warp.unmask"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Effects:
        incident = voyage.active_incident
        assert incident
        incident.unmasked, event = True, load_warp_events()[incident.event]
        if event.guise:
            game.log_events(build_event_headline(event))
        return event.found


class BeginRandomEvents(Effect):
    do: str = "warp.one_or_more"

    events: list[str]

    def apply(self, game: Game, flow: Flow) -> Effects:
        return [BeginWarpEvent(event=event) for event in game.dice.pick_nonempty_subset(self.events)]


class RunSharedEpisode(Effect):
    do: str = "warp.episode"

    episode: str

    def apply(self, game: Game, flow: Flow) -> Effects:
        return load_warp_events().episodes[self.episode]
