from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_only_input_parser_contains_unicode_minus_sign():
    paths = [*ROOT.glob("rules/**/*.toml"), *ROOT.glob("docs/*.md")]
    paths += [path for package in ("rules", "bot", "cogs") for path in ROOT.glob(f"{package}/**/*.py")]
    input_parser_path = ROOT / "rules" / "dice.py"
    assert [path for path in paths if "\N{MINUS SIGN}" in path.read_text("utf-8")] == [input_parser_path]
