"""Look up translations. The .po file is read as it is, so no compiled copy can go stale."""

from functools import cache
from pathlib import Path

from eixo.messages.languages import ENGLISH, current_language


def translate(template: str) -> str:
    return _forms(current_language()).get((template, ""), (template,))[0]


def translate_counted(singular: str, plural: str, count: int) -> str:
    """Both languages take the plural for every count but 1."""
    forms = _forms(current_language()).get((singular, plural), (singular, plural))
    return forms[0] if count == 1 else forms[1]


def catalogue_path(lang: str) -> Path:
    return Path(__file__).with_name(f"{lang.replace('-', '_')}.po")


@cache
def _forms(lang: str) -> dict[tuple[str, str], tuple[str, ...]]:
    if lang == ENGLISH:
        return {}
    import polib

    return {
        (entry.msgid, entry.msgid_plural): tuple(entry.msgstr_plural.values()) or (entry.msgstr,)
        for entry in polib.pofile(str(catalogue_path(lang)), encoding="utf-8").translated_entries()
    }
