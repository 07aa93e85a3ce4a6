"""The user's choices, checked once."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from eixo.messages import InputError, Option, _
from eixo.model.row_labels import IndexLabels
from eixo.model.transforms import TRANSFORMS

MISSING = ("complete", "impute", "error")


@dataclass(frozen=True)
class Settings:
    """The arguments of `eixo.pca`, which documents them."""

    n_components: int | float | None = None
    scale: bool = True
    ddof: int = 1
    columns: tuple[Hashable, ...] | None = None
    exclude: tuple[Hashable, ...] = ()
    labels: Any = None
    supplementary: tuple[Hashable, ...] = ()
    supplementary_rows: tuple[Hashable, ...] = ()
    weights: Any = None
    column_weights: Mapping[Hashable, float] | None = None
    transform: str | None = None
    missing: str | None = None
    robust: bool = False
    ordered: bool | None = None
    device: Any = None

    def __post_init__(self) -> None:
        require_choice("scale", self.scale, (True, False))
        require_choice("robust", self.robust, (True, False))
        if self.ordered is not None:
            require_choice("ordered", self.ordered, (True, False))
        require_choice("ddof", self.ddof, (0, 1))
        if self.missing is not None:
            require_choice("missing", self.missing, MISSING)
        if self.transform is not None:
            require_choice("transform", self.transform, tuple(TRANSFORMS))
        self._refuse_unsound_pairs()

    def _refuse_unsound_pairs(self) -> None:
        robust, impute = Option("robust", True), Option("missing", "impute")
        if self.robust and self.weights is not None:
            reason = _("The robust search trusts the majority of the rows, each counted once.")
            raise unsound(robust, Option("weights"), reason)
        if self.robust and self.missing == "impute":
            reason = _("The outliers would shape the filled cells before they were found.")
            raise unsound(robust, impute, reason)
        if self.missing == "impute" and self.transform and TRANSFORMS[self.transform].by_row:
            reason = _("That transform needs all the cells of a row before it gives any value.")
            raise unsound(impute, Option("transform", self.transform), reason)


def unsound(first: Option, second: Option, reason: str) -> InputError:
    return InputError(
        _(
            "{first} cannot be combined with {second}. {reason}",
            first=first,
            second=second,
            reason=reason,
        )
    )


def as_names(names: Hashable | Iterable[Hashable]) -> tuple[Hashable, ...]:
    """One name, or any collection of them."""
    if names is None:
        return ()
    if hasattr(names, "iloc") and str(getattr(names, "dtype", "")) in ("bool", "boolean"):
        names = names.index[names.fillna(False)]  # type: ignore[union-attr]
    if hasattr(names, "get_indexer"):
        labels = IndexLabels(names)  # type: ignore[arg-type]
        labels.name = names.name  # type: ignore[union-attr]
        return labels
    return (names,) if isinstance(names, str) or not isinstance(names, Iterable) else tuple(names)


def as_wanted(n_components: object) -> int | float | None:
    """None for all components, a count, or a share of the variance."""
    if n_components is None:
        return None
    if isinstance(n_components, Real) and not isinstance(n_components, bool):
        if isinstance(n_components, Integral) and int(n_components) >= 1:
            return int(n_components)
        if 0 < float(n_components) <= 1:
            return float(n_components)
        if float(n_components) > 1 and float(n_components).is_integer():
            return int(float(n_components))
    raise InputError(
        _(
            "{option} cannot be {value!q}. Give a count of 1 or more, a share of the variance "
            "between 0 and 1, or the name of a retention rule.",
            option=Option("n_components"),
            value=str(n_components),
        )
    )


def require_level(level: object) -> None:
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise InputError(
            _("{option} must lie between 0 and 1, as 0.95 does.", option=Option("level"))
        )


def require_choice(option: str, value: object, choices: Sequence[object]) -> None:
    if not isinstance(value, str | int | np.generic) or value not in choices:
        raise InputError(
            _(
                "{option} cannot be {value!q}. The choices are {choices}.",
                option=Option(option),
                value=str(value),
                choices=", ".join(map(str, choices)),
            )
        )


def refuse_options(settings: Settings, names: Sequence[str], subject: str) -> None:
    """An option that cannot apply is an error, never ignored."""
    for field in fields(Settings):
        value = getattr(settings, field.name)
        given = value is not None if field.default is None else value != field.default
        if given and field.name in names:
            raise InputError(
                _(
                    "{option} cannot be used with {subject}.",
                    option=Option(field.name),
                    subject=subject,
                )
            )
