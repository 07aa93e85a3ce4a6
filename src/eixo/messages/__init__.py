"""Errors, notes and every other text that a person reads."""

from eixo.messages.choosing import language, set_language
from eixo.messages.errors import (
    EixoError,
    EixoWarning,
    InputError,
    MissingFileError,
    NoRowsError,
    RowError,
)
from eixo.messages.languages import current_language
from eixo.messages.notes import Note, counted_note, note
from eixo.messages.wording import Option, _, command_line, ngettext, number, printable

__all__ = [
    "EixoError",
    "EixoWarning",
    "InputError",
    "MissingFileError",
    "NoRowsError",
    "Note",
    "Option",
    "RowError",
    "_",
    "command_line",
    "counted_note",
    "current_language",
    "language",
    "ngettext",
    "note",
    "number",
    "printable",
    "set_language",
]
