"""A class name identifies one class in the whole project."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    paths_by_name = defaultdict(list)
    for package_name in "bot", "cogs", "rules":
        for path in ROOT.glob(f"{package_name}/**/*.py"):
            for class_name in re.findall(r"^ *class (\w+)[\[(:]", path.read_text("utf-8"), re.MULTILINE):
                paths_by_name[class_name].append(path.relative_to(ROOT).as_posix())
    assert paths_by_name["Voidfarer"] == ["bot/client.py"]
    assert {name: paths for name, paths in paths_by_name.items() if len(paths) > 1} == {}
