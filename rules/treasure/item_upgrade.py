"""Migration of saved item documents."""

from typing import Any

from rules.treasure.catalogue import find_armoury_design


def fill_empty_item(body: dict[str, Any]) -> dict[str, Any]:
    """Migrate a version 1 item: one that has an armoury name and no profile gets that entry as its base.

    An item is unchanged if a user entered a weapon, armour or a conflicting type. Its name and weight are kept.
    """
    design, custom, name = body.get("design"), body.get("custom"), body.get("given_name")
    if not (isinstance(design, dict) and isinstance(custom, dict) and isinstance(name, str)):
        return body
    if design.get("base") or body.get("overrides") or custom.get("weapon") or custom.get("armour"):
        return body
    known_design = find_armoury_design(name)
    if not known_design or design.get("type") not in ("gear", known_design.type):
        return body
    design = design | {"type": known_design.type, "base": known_design.base, "upgrades": list(known_design.upgrades)}
    if design.get("craftsmanship", "common") == "common":
        design["craftsmanship"] = known_design.craftsmanship
    overrides = None if custom.get("kg") is None else {"kg": custom["kg"]}
    return body | {"design": design, "custom": None, "overrides": overrides}
