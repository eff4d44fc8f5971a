"""One crawl scenario for each module, which starts from "orbit".

A module has `set_up(harness)`, `STEP_PATTERN` (the commands and controls to crawl) and optionally `SECRETS_BY_KIND`.
To crawl only the module NAME, and require only the controls that match its pattern:
`VOIDFARER_TEST_SCENARIO=NAME uv run pytest -n0 tests/visibility/test_crawl.py -k "NAME or every_control"`
"""

import pkgutil
from importlib import import_module

FEATURE_SCENARIOS = {info.name: import_module(f"{__name__}.{info.name}") for info in pkgutil.iter_modules(__path__)}
