"""The Planetary Codex (Stars of Inequity p. 94): an item that reveals one world to whoever can read it."""

from rules.crew import Explorer, Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from rules.effects import LogNote
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import WeakPlaceReference
from rules.skills import Modifier
from rules.treasure import inventory
from rules.treasure.models import CODEX_BASE_ID, HOLD_ID, TreasureItem
from rules.worlds import visibility
from rules.worlds.models import Place
from rules.worlds.repository import PlaceLocation, resolve_ref
from rules.worlds.tree import find_node

READING_DIFFICULTY, ARCHEOTECH_LORE_BONUS = -40, 30
ARCHEOTECH_LORE_SKILL = "Forbidden Lore (Archeotech)"


class RevealCodexWorld(Effect):
    """Effect that reveals all of `world` except its satellites, or only its orbital survey if not `is_complete`."""

    do: str = "codex.reveal"

    world: WeakPlaceReference
    is_complete: bool = True

    def apply(self, game: Game, flow: Flow) -> None:
        location = resolve_ref(game, self.world)
        if not (location and (node := find_node(location.entity, location.place.id))):
            game.log_note("The Codex describes a world that no longer exists")
            return
        visibility.set_visibility(game, node, "surveyed")
        for child in node.list_children() if self.is_complete else ():
            if not isinstance(child.part, Place):
                visibility.set_visibility(game, child, "all")
        contents = "map, species, resources and inhabitants" if self.is_complete else "orbital survey"
        game.log_note(f"The Codex reveals the {contents} of {location.place.name}")


def link_codex(game: Game, item: TreasureItem, location: PlaceLocation) -> None:
    """Set the world that the Codex `item` describes. Players learn it only by reading the Codex."""
    game.require_role(Role.GM)
    _require_codex(item)
    item.codex_world = location.ref
    game.log_note(f"{item.name} describes {location.place.name}", secret=True)


def build_codex_check(game: Game, item: TreasureItem) -> SkillCheck:
    """Return the test to read `item`, for the user's explorer or, for a GM without one, the item's carrier."""
    game.require_role(Role.EXPLORER)
    _require_codex(item)
    if item.holder != HOLD_ID:
        inventory.require_item_permission(game, item)
    if item.broken or not item.posted:
        raise UserError(f"{item.name} must be {'repaired' if item.broken else 'posted to the channel'} first.")
    if not resolve_ref(game, item.codex_world):
        raise UserError("A GM must first choose which world this Codex describes. The item's screen says how.")
    reader = game.entities.get(Explorer, item.holder) or game.current_explorer
    if not reader:
        raise UserError(f"Give {item.name} to the explorer who reads it.")
    has_lore = reader.is_trained(ARCHEOTECH_LORE_SKILL)
    failure_options = [
        ChoiceOption(label="Reveal nothing, or lie", then=[LogNote(text="The GM says what the Codex shows")]),
        ChoiceOption(
            label="Reveal the survey only", then=[RevealCodexWorld(world=item.codex_world, is_complete=False)]
        ),
    ]
    return SkillCheck(
        prompt=f"Read {item.name}",
        skills=["Tech-Use"],
        only=[reader.id],
        difficulty=READING_DIFFICULTY,
        modifiers=[Modifier(ARCHEOTECH_LORE_SKILL, ARCHEOTECH_LORE_BONUS)] * has_lore,
        passed=[RevealCodexWorld(world=item.codex_world)],
        failed=[Choice(prompt="What does the misread Codex show?", by=Role.GM, secret=True, options=failure_options)],
    )


def _require_codex(item: TreasureItem) -> None:
    if item.design.base != CODEX_BASE_ID:
        raise UserError(f"{item.name} is not a Planetary Codex.")
