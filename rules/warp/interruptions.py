"""Effects that suspend a voyage for a site or a battle, and resume it when that ends."""

from collections.abc import Iterator

from rules import teams
from rules.battle.models import Battle
from rules.battle.setup import find_active_battle
from rules.crew import Role
from rules.decisions import ChoiceOption, WaitForFlow
from rules.discovery.effects import OpenSite
from rules.discovery.models import DiscoverySite
from rules.discovery.tables import MAX_DIFFICULTY
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.references import BattleId, SiteId
from rules.ships.models import get_flagship
from rules.warp.models import Voyage, VoyageEffect, get_ship_blocker
from rules.warp.voyage_effects import accrue_warp_morale_loss


class RecallTeams(Effect):
    """Effect that brings every explorer aboard."""

    do: str = "warp.recall_teams"

    def apply(self, game: Game, flow: Flow) -> None:
        teams.recall_teams(game)


class StopAtSite(VoyageEffect):
    do: str = "warp.explore"

    name: str
    description: str
    in_the_warp: bool = False

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        difficulty = game.roll_and_log("The site's Difficulty", f"1d{MAX_DIFFICULTY}")
        site = OpenSite(name=self.name, description=self.description, difficulty=difficulty).create_and_post(game)
        site.awaited_by = voyage.key
        yield WaitForFlow(
            prompt="The ship waits until the explorers are done with the site.",
            options=[ChoiceOption(label="Sail on", detail="Any explorers there come aboard now", then=[RecallTeams()])],
            until=site.key,
        )
        yield RecordSiteDays(site=site.id, in_the_warp=self.in_the_warp)


class RecordSiteDays(VoyageEffect):
    """Effect that adds a site visit's days to the voyage. The site has already advanced the calendar."""

    do: str = "warp.count_stay"

    site: SiteId
    in_the_warp: bool

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        site = game.entities.get(DiscoverySite, self.site)
        days = site.booked_days if site else 0
        voyage.record_delay(days)
        if self.in_the_warp:
            voyage.becalmed += days
            yield from accrue_warp_morale_loss(voyage, days)
        else:
            voyage.in_realspace += days


class AwaitBattle(VoyageEffect):
    """Effect that suspends the voyage until the flagship's battle ends, if it is in one.

    `won` runs after a victory, unless every enemy disengaged. `undecided` runs if the GM ends the battle.
    """

    do: str = "warp.await_battle"

    won: Effects = []
    undecided: Effects = []

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Iterator[Effect]:
        if battle := find_active_battle(game, get_flagship(game)):
            battle.awaited_by = voyage.key
            yield WaitForFlow(
                prompt="The voyage goes on when the battle is over.",
                by=Role.GM,
                options=[ChoiceOption(label="Sail on", detail="Without waiting for it", then=[IgnoreVoyageBlocker()])],
                until=battle.key,
                ended=[ApplyBattleOutcome(battle=battle.id, won=self.won, undecided=self.undecided)],
            )


class ApplyBattleOutcome(VoyageEffect):
    do: str = "warp.spoils"

    battle: BattleId
    won: Effects
    undecided: Effects

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> Effects:
        battle = game.entities.require(Battle, self.battle)
        if battle.outcome == "ended":
            return self.undecided
        has_defeated_enemy = any(unit.side == "enemy" and unit.out != "disengaged" for unit in battle.units)
        return self.won if battle.outcome == "victory" and has_defeated_enemy else []


class IgnoreVoyageBlocker(VoyageEffect):
    """Effect that records the GM's ruling that the voyage continues despite the ship's current blocker."""

    do: str = "warp.brave"

    def apply_to_voyage(self, game: Game, voyage: Voyage) -> None:
        voyage.braved = get_ship_blocker(get_flagship(game))
