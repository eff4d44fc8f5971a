"""Effects that advance an Endeavour from any feature. Peers, Rivals and favours are in `standing`."""

from rules.effects import NumericChange
from rules.endeavours import services
from rules.endeavours.models import MAX_OBJECTIVE_BONUSES, EndeavourLedger, ObjectiveBonus
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import EndeavourId


class ChangeAchievementPoints(NumericChange):
    """Effect that changes the current Endeavour's Achievement Points.

    If no Endeavour is open, the points are held for the next one.
    """

    do: str = "achievement"

    endeavour: EndeavourId = ""  # id of an Endeavour to use instead of the current one, if it is open

    def apply(self, game: Game, flow: Flow) -> None:
        services.award_points(
            game, services.get_current_endeavour(game, self.endeavour), self.roll_delta(game)[0], self.why
        )


class GainObjectiveBonus(Effect):
    """Effect that adds `boon` to the current Endeavour, or holds it for the next if none is open."""

    do: str = "boon"

    boon: ObjectiveBonus
    endeavour: EndeavourId = ""  # id of an Endeavour to use instead of the current one, if it is open

    def apply(self, game: Game, flow: Flow) -> None:
        endeavour, boon = services.get_current_endeavour(game, self.endeavour), self.boon
        is_stored = services.add_objective_bonus(
            (endeavour or game.entities.get_singleton(EndeavourLedger)).boons, boon
        )
        name = endeavour.name if endeavour else "The next Endeavour"
        game.log_note(f"{name}: {boon.points:+} Achievement Points for each {boon.theme.title()} Objective")
        if not is_stored:
            game.log_note(
                f"{name} has {MAX_OBJECTIVE_BONUSES} bonuses, which is the limit, so a GM must award that one by hand"
            )
