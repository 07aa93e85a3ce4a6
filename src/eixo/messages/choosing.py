"""Choose the language of a block of code, or of the whole program."""

from collections.abc import Iterator
from contextlib import contextmanager

import eixo.messages.languages as languages
from eixo.messages.errors import InputError
from eixo.messages.languages import LANGUAGES, SPELLINGS, current_language
from eixo.messages.wording import _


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
    token = languages.of_block.set(current_language() if lang is None else as_language(lang))
    try:
        yield
    finally:
        languages.of_block.reset(token)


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
    languages.of_program = None if lang is None else as_language(lang)


def as_language(lang: object) -> str:
    """Return the standard spelling of a language's name, or raise an error if it is unknown."""
    if (known := SPELLINGS.get(str(lang).lower())) is not None:
        return known
    raise InputError(
        _("There is no language {name!q}. The choices are {known!q}.", name=lang, known=LANGUAGES)
    )
