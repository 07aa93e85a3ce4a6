"""A note tells the user of a decision that eixo made. It is put into words only when shown."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from eixo.messages.wording import _, ngettext


@dataclass(frozen=True)
class Note:
    """A template and its values, which can be shown in any language and for any interface."""

    template: str
    values: Mapping[str, object]
    plural: str | None = None
    count: int = 1
    warns: bool = False

    def __str__(self) -> str:
        if self.plural is None:
            return _(self.template, **self.values)
        return ngettext(self.template, self.plural, self.count, **self.values)

    def as_warning(self) -> "Note":
        """Return a copy that, in Python, is also included in the fit's `EixoWarning`."""
        return replace(self, warns=True)


def note(template: str, /, **values: object) -> Note:
    return Note(template, values)


def counted_note(singular: str, plural: str, count: int, /, **values: object) -> Note:
    return Note(singular, values, plural, count)
