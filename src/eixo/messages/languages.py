"""The language in use: that of a `with` block, or else of the program, or else of the locale."""

import os
import re
import sys
from contextvars import ContextVar
from functools import lru_cache

ENGLISH, PORTUGUESE = "en", "pt-BR"
LANGUAGES = (ENGLISH, PORTUGUESE)
LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order

SPELLINGS = {"en": ENGLISH, "pt": PORTUGUESE, "pt-br": PORTUGUESE, "pt_br": PORTUGUESE}

of_block: ContextVar[str | None] = ContextVar("language", default=None)
of_program: str | None = None


def current_language() -> str:
    """Return the language in use, which is "en" or "pt-BR"."""
    return of_block.get() or of_program or _of_locale()


def _of_locale() -> str:
    """Return the first supported language in the user's list of preferences, such as `fr:pt:en`."""
    preferred = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None) or _of_windows()
    return _first_supported(preferred)


@lru_cache(maxsize=8)
def _first_supported(preferred: str) -> str:
    families = (re.split("[-_.@]", name)[0] for name in preferred.lower().split(":"))
    return next(filter(None, map(SPELLINGS.get, families)), ENGLISH)


def _of_windows() -> str:
    if sys.platform != "win32":
        return ""
    import ctypes
    import locale

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
