"""Declaration of the buttons that the editor and travel modules, which import `views`, add to its screens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bot.core.registry import Declaration, get_active_registry
from bot.ui import ScreenPart
from rules.game import Game
from rules.worlds.tree import WorldNode

type ButtonGroup = Literal["edit", "travel"]
type ButtonBuilder = Callable[[Game, WorldNode], ScreenPart]


@dataclass(frozen=True)
class NodeButtonsDeclaration(Declaration):
    """The result of `node_buttons`."""

    group: ButtonGroup
    builder: ButtonBuilder

    @property
    def key(self) -> str:
        return self.group


def node_buttons(group: ButtonGroup) -> Callable[[ButtonBuilder], NodeButtonsDeclaration]:
    """Declare the builder of the buttons of `group` on a node's private screens."""
    return lambda builder: NodeButtonsDeclaration(group, builder)


def build_node_buttons(game: Game, node: WorldNode, group: ButtonGroup) -> ScreenPart:
    """Return the buttons of `group` for `node`."""
    declaration = get_active_registry().find_declaration(NodeButtonsDeclaration, group)
    assert declaration, f"no builder is registered for group={group!r}"
    return declaration.builder(game, node)
