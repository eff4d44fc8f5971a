"""What a live screen depends on, as tokens that are compared with those of an action's changes.

"kind:id" is one entity, "kind/parent" the entities of a kind under one parent, and "kind" all entities of a kind. The
last two end in "+" if only public entities were read, so that a secret entity causes no edit.
"""

import sys
from collections.abc import Iterable, Iterator

from bot.ui import Button, ImageSpec, Screen, Section, Select
from rules.entity import Entity, EntityKey
from rules.game import Game
from rules.snapshot import Query


def encode_reads(reads: Iterable[EntityKey | Query]) -> frozenset[str]:
    """Return the tokens of the entity keys and queries in `reads`."""
    tokens: list[str] = []
    for read in reads:
        if not isinstance(read, Query):
            tokens.append(":".join(read))
        elif read.ids is not None:
            tokens += (f"{read.kind}:{entity_id}" for entity_id in read.ids)
        else:
            scope = read.kind if read.parent is None else f"{read.kind}/{read.parent}"
            tokens.append(f"{scope}+" if read.public else scope)
    return frozenset(map(sys.intern, tokens))


def encode_changes(game: Game, changes: Iterable[tuple[EntityKey, Entity | None]]) -> set[str]:
    """Return the tokens that `changes` invalidate.

    Nearly every screen reads the resident entities and nearly every action changes one, so those count only when
    their index fields change, as in a rename.
    """
    tokens: set[str] = set()
    for key, entity in changes:
        before, after = (
            version.get_index_fields() if version else None
            for version in (game.entities.deserialize_stored(key), entity)
        )
        if before != after:
            tokens.add(":".join(key))
            for index_fields in filter(None, (before, after)):
                scopes = key[0], f"{key[0]}/{index_fields.parent}"
                tokens.update(scopes, (f"{scope}+" for scope in scopes if index_fields.public))
        elif not (after and after.resident):
            tokens.add(":".join(key))
    return tokens


def compute_content_hash(screen: Screen) -> int:
    """Return a hash of the text and controls of `screen`. It is valid only within this process."""
    return hash((screen.accent, *screen.block_texts, *_iter_control_texts(screen)))


def _iter_control_texts(screen: Screen) -> Iterator[str]:
    for block in screen.blocks:
        for part in block if isinstance(block, list) else [block.accessory if isinstance(block, Section) else block]:
            if isinstance(part, Button | Select):
                yield f"{part.target.control_name}|{part.target.entity.id}|{part.target.argument}"
                yield f"{part.label}|{part.disabled}" if isinstance(part, Button) else repr(part.options)
            elif isinstance(part, ImageSpec):
                yield part.alt_text
