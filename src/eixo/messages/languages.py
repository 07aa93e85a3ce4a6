"""Choose the language: that of a `with` block, or else of the program, or else of the locale."""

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
    """Return the language in use, which is "en" or "pt-BR"."""
    return _of_block.get() or _of_program or _of_locale()


@contextmanager
def language(lang: str | None) -> Iterator[None]:
    """Choose the language of summaries, notes, errors and figures within a `with` block.

    The choice holds only for the current thread or task, and overrides `set_language`.

    Parameters
    ----------
    lang : {"en", "pt-BR"} or None
        The language. "pt" and "pt_BR" also mean Portuguese. None keeps the language in use.

    Returns
    -------
    context manager
        It restores the previous language when the block ends.

    Raises
    ------
    EixoError
        If the language is not one of these.

    See Also
    --------
    set_language : Choose the language of the whole program.

    Examples
    --------
    >>> import eixo
    >>> result = eixo.pca(eixo.example("students"))
    >>> with eixo.language("pt-BR"):
    ...     print(result.notes[0])
    A coluna 'Aluno' dá nome às linhas; labels= escolhe outra.
    """
    token = _of_block.set(current_language() if lang is None else as_language(lang))
    try:
        yield
    finally:
        _of_block.reset(token)


def set_language(lang: str | None) -> None:
    """Choose the language of summaries, notes, errors and figures from now on, in every thread.

    Parameters
    ----------
    lang : {"en", "pt-BR"} or None
        The language. "pt" and "pt_BR" also mean Portuguese. None returns to the system's language.

    Raises
    ------
    EixoError
        If the language is not one of these.

    See Also
    --------
    language : Choose the language within one block.

    Examples
    --------
    >>> import eixo
    >>> eixo.set_language("pt-BR")
    >>> print(eixo.pca(eixo.example("students")).notes[0])
    A coluna 'Aluno' dá nome às linhas; labels= escolhe outra.
    >>> eixo.set_language(None)
    """
    global _of_program
    _of_program = None if lang is None else as_language(lang)


def as_language(lang: object) -> str:
    """Return the standard spelling of a language's name, or raise an error if it is unknown."""
    if (known := _SPELLINGS.get(str(lang).lower())) is not None:
        return known
    from eixo.messages import InputError, _  # imported here, since `wording` imports this module

    raise InputError(
        _("There is no language {name!q}. The choices are {known!q}.", name=lang, known=LANGUAGES)
    )


def _of_locale() -> str:
    """Return the first supported language in the user's list of preferences, such as `fr:pt:en`."""
    preferred = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None) or _of_windows()
    families = (re.split("[-_.@]", name)[0] for name in preferred.lower().split(":"))
    return next(filter(None, map(_SPELLINGS.get, families)), ENGLISH)


def _of_windows() -> str:
    if sys.platform != "win32":
        return ""
    import ctypes
    import locale

    return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
