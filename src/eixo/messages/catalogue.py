"""Look up translations. The .po file is read as it is, so no compiled copy can go stale."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from eixo.messages.languages import ENGLISH, current_language

if TYPE_CHECKING:
    from babel.messages import Catalog


def translate(template: str) -> str:
    """Return the template in the current language, or unchanged if it has no translation."""
    return _translations(template)[0] or template


def translate_counted(singular: str, plural: str, count: int) -> str:
    """Return the singular for a count of 1, and otherwise the plural, in the current language.

    Babel's CLDR rule is not used, because in Portuguese it takes the singular for 0.
    """
    forms = _translations(singular)
    return (forms[0] or singular) if count == 1 else (forms[-1] or plural)


def catalogue_path(lang: str) -> Path:
    return Path(__file__).with_name(f"{lang.replace('-', '_')}.po")


def _translations(template: str) -> tuple[str, ...]:
    """Return each form of the translation. A missing or fuzzy one is an empty string."""
    lang = current_language()
    message = None if lang == ENGLISH else _catalogue(lang).get(template)
    if message is None or message.fuzzy or not message.string:
        return ("",)
    return (message.string,) if isinstance(message.string, str) else tuple(message.string)


@cache
def _catalogue(lang: str) -> "Catalog":
    try:
        from babel.messages.pofile import read_po
    except OSError:  # Babel cannot be imported if TZ names a folder of zones, such as "Brazil"
        if "TZ" not in os.environ:
            raise
        zone = os.environ.pop("TZ")
        try:
            from babel.messages.pofile import read_po
        finally:
            os.environ["TZ"] = zone

    with catalogue_path(lang).open("rb") as file:
        return read_po(file)
