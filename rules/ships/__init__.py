"""Voidships: models, catalogue tables, damage effects, construction, refits and repairs."""
