"""Declaring and building the screens of entities. One feature can show another's entity without importing it."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.registry import Declaration, get_active_registry
from bot.core.screen_dependencies import encode_reads
from bot.ui import ImageSpec, PrivateScreen, PublicScreen, Screen, ScreenPart
from rules.entity import ENTITY_TYPES, Entity, EntityKey
from rules.errors import UserError
from rules.game import Game

type ScreenBuilder[T, S] = Callable[[Game, T], S]


@dataclass(frozen=True)
class _ScreenDeclaration[T: Entity, S](Declaration):
    entity_type: type[T]
    builder: ScreenBuilder[T, S]
    order: int = 0

    @property
    def key(self) -> tuple[str, int]:
        return self.entity_type.kind, self.order

    def __call__(self, game: Game, entity: T) -> S:
        return self.builder(game, entity)


class PublicScreenDeclaration[T: Entity](_ScreenDeclaration[T, PublicScreen]):
    """The result of `public_screen`."""


class GmScreenDeclaration[T: Entity](_ScreenDeclaration[T, PrivateScreen]):
    """The result of `gm_screen`."""


class AdditionDeclaration[T: Entity](_ScreenDeclaration[T, ScreenPart]):
    """The result of `screen_addition`."""


@dataclass(frozen=True)
class EmblemDeclaration(Declaration):
    """The result of `emblem_renderer`."""

    prefix: str
    renderer: Callable[[str], ImageSpec]

    @property
    def key(self) -> str:
        """The emblem's prefix."""
        return self.prefix


@dataclass(frozen=True)
class PartScreenDeclaration(Declaration):
    """The result of `part_screen`."""

    entity_type: type[Entity]
    builder: Callable[[Game, str], PublicScreen | None]

    @property
    def key(self) -> str:
        """The kind of the entity that represents the part."""
        return self.entity_type.kind

    def __call__(self, game: Game, part_id: str) -> PublicScreen | None:
        """Return the live screen of `part_id`, or None if the part is missing or secret."""
        with game.entities.record_reads() as reads:
            screen = self.builder(game, part_id)
        if screen:
            screen.live_dependencies = encode_reads(reads)
        return screen


def part_screen(
    entity_type: type[Entity],
) -> Callable[[Callable[[Game, str], PublicScreen | None]], PartScreenDeclaration]:
    """Declare the live screen of a part of another entity. The part is represented by an unsaved `entity_type`.

    The function receives the id of that entity, and sets it as the screen's `live_entity`.
    """
    return lambda builder: PartScreenDeclaration(entity_type, builder)


def public_screen[T: Entity](
    entity_type: type[T],
) -> Callable[[ScreenBuilder[T, PublicScreen]], PublicScreenDeclaration[T]]:
    """Declare the live screen of `entity_type`. Its content must not depend on the acting user."""
    return lambda builder: PublicScreenDeclaration(entity_type, builder)


def gm_screen[T: Entity](entity_type: type[T]) -> Callable[[ScreenBuilder[T, PrivateScreen]], GmScreenDeclaration[T]]:
    """Declare the GM's screen of `entity_type`, which includes its secrets."""
    return lambda builder: GmScreenDeclaration(entity_type, builder)


def screen_addition[T: Entity](
    entity_type: type[T], *, order: int
) -> Callable[[ScreenBuilder[T, ScreenPart]], AdditionDeclaration[T]]:
    """Declare public text or controls for another feature's screen of `entity_type`, sorted by `order`."""
    return lambda builder: AdditionDeclaration(entity_type, builder, order)


def emblem_renderer(prefix: str) -> Callable[[Callable[[str], ImageSpec]], EmblemDeclaration]:
    """Declare the thumbnail of headlines whose emblem is `prefix:name`. The function receives `name`."""
    return lambda renderer: EmblemDeclaration(prefix, renderer)


def build_screen_additions(game: Game, entity: Entity) -> list[ScreenPart]:
    """Return the parts that other features add to the screen of `entity`."""
    additions = get_active_registry().list_declarations(AdditionDeclaration)
    matching_additions = [addition for addition in additions if addition.entity_type.kind == entity.kind]
    return [addition(game, entity) for addition in sorted(matching_additions, key=lambda addition: addition.order)]


def build_emblem_image(emblem: str) -> ImageSpec | None:
    """Return the thumbnail for `emblem`, or None if no renderer is declared for its prefix."""
    prefix, _, name = emblem.partition(":")
    declaration = get_active_registry().find_declaration(EmblemDeclaration, prefix)
    return declaration.renderer(name) if declaration else None


def has_public_screen(entity: Entity) -> bool:
    """Return whether `entity` is public and its type has a live screen."""
    return _find_public_screen(entity) is not None


def build_live_screen(game: Game, entity: Entity, *, force_new_message: bool = False) -> PublicScreen:
    """Return the public screen of `entity`, to be edited whenever it, or an entity that it reads, changes.

    Raises ValueError if `entity` is not public or has no registered screen.
    """
    if (declaration := _find_public_screen(entity)) is None:
        raise ValueError(f"{entity.kind} {entity.id} is not public or has no public screen")
    with game.entities.record_reads() as reads:
        screen = declaration(game, entity)
    screen.live_entity, screen.force_new_message = entity, force_new_message
    screen.live_dependencies = encode_reads(reads)
    return screen


def rebuild_live_screen(game: Game, key: EntityKey) -> PublicScreen | None:
    """Return the current live screen of `key`, or None if its entity or part is missing or secret."""
    if declaration := get_active_registry().find_declaration(PartScreenDeclaration, key[0]):
        return declaration(game, key[1])
    entity = game.entities.get(ENTITY_TYPES[key[0]], key[1])
    return build_live_screen(game, entity) if entity and has_public_screen(entity) else None


def build_gm_screen(game: Game, entity: Entity) -> PrivateScreen | None:
    """Return the GM's screen of `entity`, or None if it has none or the acting user is not a GM."""
    declaration = get_active_registry().find_declaration(GmScreenDeclaration, (entity.kind, 0))
    return declaration(game, entity) if declaration and game.is_gm else None


def build_visible_screen(game: Game, entity: Entity) -> Screen:
    """Return the live screen of `entity` as a new message or, while it is secret, the GM's screen.

    Raises UserError if the acting user may see neither.
    """
    if has_public_screen(entity):
        return build_live_screen(game, entity, force_new_message=True)
    if screen := build_gm_screen(game, entity):
        return screen
    raise UserError(f"That {entity.kind} is no longer in this campaign.")


def _find_public_screen(entity: Entity) -> PublicScreenDeclaration[Entity] | None:
    declaration = get_active_registry().find_declaration(PublicScreenDeclaration, (entity.kind, 0))
    return declaration if declaration and entity.get_index_fields().public else None
