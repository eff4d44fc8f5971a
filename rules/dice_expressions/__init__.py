"""The dice expressions that users type. Tables and saved effects use the simpler formulas of `rules.dice`."""
