"""Finding commands by the words of a question."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from rapidfuzz.distance import OSA

from bot.core.commands import SlashCommand

MAX_RESULT_COUNT = 6
_NAME_WEIGHT, _KEYWORD_WEIGHT, _DESCRIPTION_WEIGHT, _OPTION_WEIGHT = 4, 5, 2, 1
_MIN_TYPO_LENGTH = 5
_MIN_SCORE_RATIO = 0.4  # of the best score; weaker matches share only an incidental word
_STOP_WORD_PATTERN = re.compile(
    r"an?|the|how|do(es)?|i|we|my|our|to|for|of|in|on|is|can|what|where|with|some|it|up|and"
)
_SUFFIX_PATTERN = re.compile(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$")


@cache
def load_keywords() -> dict[str, str]:
    """Return the additional search words of each command that has some, by its qualified name."""
    return tomllib.loads(files(__package__).joinpath("keywords.toml").read_text("utf-8"))


def _list_stems(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return [_SUFFIX_PATTERN.sub("", word) for word in words if not _STOP_WORD_PATTERN.fullmatch(word)]


@cache
def _build_stem_weights(name: str, description: str, option_text: str) -> Counter[str]:
    weighted_texts = (
        (name, _NAME_WEIGHT),
        (load_keywords().get(name, ""), _KEYWORD_WEIGHT),
        (description, _DESCRIPTION_WEIGHT),
        (option_text, _OPTION_WEIGHT),
    )
    return sum((Counter(dict.fromkeys(_list_stems(text), weight)) for text, weight in weighted_texts), Counter())


def search_commands(commands: Sequence[SlashCommand], query: str) -> list[SlashCommand]:
    """Return the `commands` that match `query` best: by the number of its words that they have, then by weight."""
    query = query.strip(" /").casefold()
    if exact_matches := [command for command in commands if command.qualified_name == query]:
        return exact_matches
    weights = [
        _build_stem_weights(
            command.qualified_name, command.description, " ".join(option.description for option in command.parameters)
        )
        for command in commands
    ]
    vocabulary = set[str]().union(*weights)
    stems = {_correct_typo(stem, vocabulary) for stem in _list_stems(query)}
    scores = [sum(weight[stem] + _DESCRIPTION_WEIGHT for stem in stems if stem in weight) for weight in weights]
    ranked_indexes = sorted(range(len(commands)), key=lambda index: -scores[index])
    min_score = max(1, max(scores) * _MIN_SCORE_RATIO)
    return [commands[index] for index in ranked_indexes[:MAX_RESULT_COUNT] if scores[index] >= min_score]


def _correct_typo(stem: str, vocabulary: set[str]) -> str:
    if stem in vocabulary or len(stem) < _MIN_TYPO_LENGTH:
        return stem
    return min((word for word in vocabulary if OSA.distance(stem, word, score_cutoff=1) == 1), default=stem)
