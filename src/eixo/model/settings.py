"""The user's choices, checked once."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from eixo.messages import InputError, Option, _
from eixo.model.row_labels import IndexLabels
from eixo.model.transforms import TRANSFORMS
from eixo.options import Takes, check, declarations, given_in, option
from eixo.tables.options import ReadOptions

SEED = 0


@dataclass(frozen=True)
class Settings:
    """The options of a fit. They are the arguments of `eixo.pca`, which documents them."""

    topic: ClassVar[str] = "The fit"

    n_components: int | float | str | None = option(
        None,
        Takes.COMPONENTS,
        "Keep a count, a share of the variance (0.9) or what a rule says (parallel).",
        "K",
        short="-k",
    )
    scale: bool = option(True, Takes.SWITCH, "Analyse correlations (the default) or covariances.")
    ddof: int = option(
        1, Takes.WHOLE_NUMBER, "Divide variances by n - ddof. The default is 1.", "0|1", most=1
    )
    columns: tuple[Hashable, ...] | None = option(
        None, Takes.COLUMNS, "Analyse these columns alone.", "NAMES"
    )
    exclude: tuple[Hashable, ...] = option((), Takes.COLUMNS, "Leave out these columns.", "NAMES")
    labels: Any = option(None, Takes.TEXT, "The column that names the rows, or several.", "NAMES")
    annotations: Any = option(
        None, Takes.TEXT, "A second table, joined by label and never analysed.", "FILE"
    )
    supplementary: tuple[Hashable, ...] = option(
        (), Takes.COLUMNS, "Columns to relate to the components, not to fit.", "NAMES"
    )
    supplementary_rows: tuple[Hashable, ...] = option(
        (), Takes.ROWS, "Rows to score, not to fit.", "NAMES"
    )
    weights: Any = option(None, Takes.TEXT, "The column of row weights.", "NAME")
    column_weights: Mapping[Hashable, float] | None = option(
        None, Takes.COLUMN_WEIGHTS, "The weight of a column; the others have 1.", "NAME=WEIGHT"
    )
    transform: str | None = option(
        None, Takes.CHOICE, "Apply before centring.", choices=tuple(TRANSFORMS)
    )
    missing: str | None = option(
        None,
        Takes.CHOICE,
        "Fit on complete rows, fill the gaps, or refuse them. The default is the first, unless "
        "that would change the answer.",
        choices=("complete", "impute", "error"),
    )
    robust: bool = option(False, Takes.FLAG, "Keep outlying rows out of the fit.")
    ordered: bool | None = option(
        None,
        Takes.SWITCH,
        "Whether the rows are in order of time. By default they are if they have dates.",
    )
    device: Any = option(None, Takes.TEXT, "Compute on a GPU, such as cuda.", "NAME")
    n_rows: int | None = option(
        None,
        Takes.WHOLE_NUMBER,
        "For a file that is a matrix: the number of rows behind it.",
        "N",
        least=2,
    )
    seed: int = option(
        SEED, Takes.WHOLE_NUMBER, "The seed of random draws and folds. The default is 0.", "N"
    )

    def __post_init__(self) -> None:
        check(self)
        for name, (declared, default) in declarations(Settings).items():
            if declared.takes in (Takes.COLUMNS, Takes.ROWS) and vars(self)[name] is not default:
                vars(self)[name] = as_names(vars(self)[name])
        if not isinstance(self.n_components, str):
            vars(self)["n_components"] = as_wanted(self.n_components)
        self._refuse_unsound_pairs()

    @property
    def wanted(self) -> int | float | None:
        """The count or share to ask of the solver. It is None for a rule, which needs them all."""
        return None if isinstance(self.n_components, str) else self.n_components

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Add to the reader's options those options of the fit that affect the reading."""
        return replace(
            options, annotations=self.annotations, labels=self.labels, exclude=self.exclude
        )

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
    """Turn one name, a collection of names, a pandas index or a mask into a tuple."""
    if names is None:
        return ()
    if isinstance(names, IndexLabels):
        return names
    is_mask = str(getattr(names, "dtype", "")) in ("bool", "boolean") and np.ndim(names) == 1  # type: ignore[arg-type]
    if is_mask or hasattr(names, "get_indexer"):
        return IndexLabels.of_mask(names) if is_mask else IndexLabels.of_index(names)
    return (names,) if isinstance(names, str) or not isinstance(names, Iterable) else tuple(names)


def as_wanted(n_components: object) -> int | float | None:
    """Check `n_components`, and return a count, a share of the variance, or None for all."""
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


def refuse_options(settings: Settings, names: Sequence[str], subject: str) -> None:
    """Raise an error if the user gave any of these options, which do not apply to `subject`."""
    for name in given_in(settings):
        if name in names:
            raise InputError(
                _("{option} cannot be used with {subject}.", option=Option(name), subject=subject)
            )
