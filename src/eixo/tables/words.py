"""Match names against the lists in `words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Hashable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

_SAVED_INDEX = re.compile(r"|Unnamed: 0(?:\.\d+)?|\.\.\.1|__index_level_0__")
_CAPITAL_WITHIN_WORD = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ABBREVIATED_CODE = re.compile(r"\bcód\b|\bcod\.", re.IGNORECASE)


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def pattern(words: str) -> str:
    """One regular expression for a list, which Python, pandas and polars all understand."""
    entries = re.sub(r"\((?!\?)", "(?:", "|".join(load("words")[words]))
    return "(?:" + re.sub(r"<(\w+)>", lambda other: pattern(other[1]), entries) + ")"


def is_named(name: Hashable, *lists: str) -> bool:
    return _is_named(str(name), lists)


@lru_cache(maxsize=4096)
def _is_named(name: str, lists: tuple[str, ...]) -> bool:
    return any(re.fullmatch(pattern(words), words_of(name)) for words in lists)


def mentions(name: Hashable, words: str) -> bool:
    return re.search(rf"\b{pattern(words)}\b", words_of(str(name))) is not None


def is_identifier_name(name: Hashable) -> bool:
    """Whether it is a name such as `id`, `SampleID` or `Cód.`, unlike `sample size` or `COD`."""
    return is_named(name, "code", "unit", "group")


def is_saved_index(name: Hashable) -> bool:
    """Whether it is what row names are called once a table has been saved and read again."""
    return _SAVED_INDEX.fullmatch(str(name)) is not None


@lru_cache(maxsize=1024)
def words_of(name: str) -> str:
    """The name in lower case, without accents, and with one space between its words."""
    text = _ABBREVIATED_CODE.sub(
        "code ", name.replace("#", " no ").replace("N°", "No").replace("n°", "no")
    )
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W_]+|%", _CAPITAL_WITHIN_WORD.sub(" ", plain).lower()))
