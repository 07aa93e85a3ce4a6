"""Which language to write in: the one chosen for a block, for the program, or by the locale."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

ENGLISH, PORTUGUESE = "en", "pt-BR"
LANGUAGES = (ENGLISH, PORTUGUESE)
LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order

_SPELLINGS = {"en": ENGLISH, "pt": PORTUGUESE, "pt-br": PORTUGUESE, "pt_br": PORTUGUESE}

_of_block: ContextVar[str | None] = ContextVar("language", default=None)
_of_program: str | None = None


def current_language() -> str:
    """Either "en" or "pt-BR"."""
    return _of_block.get() or _of_program or _of_locale()


@contextmanager
def language(lang: str | None) -> Iterator[None]:
    """Write summaries, notes, errors and figures in "en" or "pt-BR" within this block.

    It holds for this thread or task alone. None keeps the language in use.
    """
    token = _of_block.set(current_language() if lang is None else as_language(lang))
    try:
        yield
    finally:
        _of_block.reset(token)


def set_language(lang: str | None) -> None:
    """Write in "en" or "pt-BR" from now on, in every thread. None goes back to the locale."""
    global _of_program
    _of_program = None if lang is None else as_language(lang)


def as_language(lang: object) -> str:
    if (known := _SPELLINGS.get(str(lang).lower())) is not None:
        return known
    from eixo.messages import InputError, _  # wording needs this module first

    raise InputError(
        _("There is no language {name!q}. The choices are {known!q}.", name=lang, known=LANGUAGES)
    )


def _of_locale() -> str:
    """The first language that eixo has among those the user prefers, as in `fr:pt_PT:en`."""
    preferred = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None) or _of_windows()
    families = (re.split("[-_.@]", name)[0] for name in preferred.lower().split(":"))
    return next(filter(None, map(_SPELLINGS.get, families)), ENGLISH)


def _of_windows() -> str:
    if sys.platform != "win32":
        return ""
    import ctypes
    import locale

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
