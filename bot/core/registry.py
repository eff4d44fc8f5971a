"""The registry of controls, screens and gazetteer chapters. Each bot owns one, and its cogs fill it when loaded."""

import pkgutil
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import cast


class Declaration:
    """A module-level object that a decorator such as `control_handler` returns. It has no effect until registered."""

    @property
    def key(self) -> Hashable:
        """Identifies this declaration among those of its class."""
        raise NotImplementedError


class Registry:
    """Declarations by class and key."""

    def __init__(self) -> None:
        self._declarations: defaultdict[type[Declaration], dict[Hashable, Declaration]] = defaultdict(dict)
        self._cog_counts = Counter[str]()  # by package name; a package can have several cogs

    def add_declaration(self, declaration: Declaration) -> None:
        """Register `declaration`. Raises ValueError if one of the same class and key is registered."""
        declarations = self._declarations[type(declaration)]
        if declaration.key in declarations:
            raise ValueError(f"duplicate {type(declaration).__name__} for the key {declaration.key!r}")
        declarations[declaration.key] = declaration

    def add_package(self, package_name: str) -> None:
        """Register every declaration in the modules of the package `package_name`, on the first call."""
        self._cog_counts[package_name] += 1
        for declaration in _list_package_declarations(package_name) if self._cog_counts[package_name] == 1 else ():
            self.add_declaration(declaration)

    def remove_package(self, package_name: str) -> None:
        """Unregister what `add_package` registered for `package_name`, once each call of it is matched."""
        self._cog_counts[package_name] -= 1
        for declaration in () if self._cog_counts[package_name] else _list_package_declarations(package_name):
            del self._declarations[type(declaration)][declaration.key]

    def find_declaration[D: Declaration](self, declaration_type: type[D], key: Hashable) -> D | None:
        """Return the declaration of `declaration_type` that has `key`, if any."""
        return cast("D | None", self._declarations[declaration_type].get(key))

    def list_declarations[D: Declaration](self, declaration_type: type[D]) -> list[D]:
        """Return every declaration of `declaration_type`."""
        return cast("list[D]", list(self._declarations[declaration_type].values()))

    @contextmanager
    def set_active(self) -> Iterator[None]:
        """Make this the result of `get_active_registry` in the current context, for the duration of the block."""
        token = _active_registry.set(self)
        try:
            yield
        finally:
            _active_registry.reset(token)


_active_registry = ContextVar[Registry]("active_registry")


def get_active_registry() -> Registry:
    """Return the registry of the bot whose handler is running. Raises LookupError outside a handler.

    Screens nest other features' screens at any depth, so the registry is in the context and not in their parameters.
    """
    return _active_registry.get()


def _list_package_declarations(package_name: str) -> list[Declaration]:
    """Return each declaration once, although several modules of the package may import it."""
    module_infos = pkgutil.walk_packages(import_module(package_name).__path__, f"{package_name}.")
    values = (value for module_info in module_infos for value in vars(import_module(module_info.name)).values())
    return list({id(value): value for value in values if isinstance(value, Declaration)}.values())
