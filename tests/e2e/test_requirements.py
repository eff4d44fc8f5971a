"""The Docker image installs only requirements.lock, so it must cover the dependencies in pyproject.toml."""

import re
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LOCK_FILE_TEXT = (Path(__file__).parents[2] / "requirements.lock").read_text()
PINNED_VERSIONS = dict(re.findall(r"^([\w-]+)==(\S+)", LOCK_FILE_TEXT, re.MULTILINE))


def get_requirements(name, extras=()):
    """Return the direct requirements of the installed distribution `name` with `extras`."""
    return [
        requirement
        for requirement in map(Requirement, requires(name) or [])
        if not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]


def test_every_runtime_dependency_is_pinned_within_its_range():
    pending = get_requirements("voidfarer")
    assert pending
    for requirement in pending:
        assert requirement.specifier.contains(PINNED_VERSIONS[canonicalize_name(requirement.name)]), requirement
        pending += get_requirements(requirement.name, requirement.extras)


def test_the_lock_holds_only_pins_and_hashes():
    assert [line for line in LOCK_FILE_TEXT.splitlines() if not re.match(r"[\w-]+==\d|    --hash=sha256:", line)] == []
    assert "://" not in LOCK_FILE_TEXT
