"""Site creation, and the effect that other features use to open a site."""

from rules.discovery.models import DiscoverySite
from rules.discovery.survey import DealCards
from rules.discovery.tables import MAX_DIFFICULTY, load_discovery_tables
from rules.entity import MAX_NAME_LENGTH
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import PlaceReference


class OpenSite(Effect):
    """Effect that deals and posts a new site. The site is its own flow, so the calling flow continues."""

    do: str = "discovery.open_site"

    name: str = ""  # empty for a random name
    difficulty: int = 1  # clamped to the range 1 to 4
    world: PlaceReference = ""  # a location reference; see `rules.worlds.repository`
    description: str = ""

    def create_and_post(self, game: Game) -> DiscoverySite:
        """Create the site, queue its deal and return it, for a caller that needs the site's id."""
        site = create_site(game, self.name, self.difficulty, self.world, self.description)
        site.agenda = [DealCards()]
        game.queue_post(site)
        return site

    def apply(self, game: Game, flow: Flow) -> None:
        self.create_and_post(game)


def create_site(game: Game, name: str, difficulty: int, world: str = "", description: str = "") -> DiscoverySite:
    """Create a site that is visible only to GMs until it is dealt or announced as a rumour."""
    names = load_discovery_tables().names
    name = name[:MAX_NAME_LENGTH] or f"The {game.dice.pick_one(names.first)} {game.dice.pick_one(names.second)}"
    difficulty = max(1, min(difficulty, MAX_DIFFICULTY))
    return game.entities.add(DiscoverySite(name=name, difficulty=difficulty, world=world, description=description))
