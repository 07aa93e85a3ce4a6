"""Take a table's outlying rows out of the fit, and name them."""

from eixo.arrays import positions
from eixo.messages import InputError, Option, _, counted_note, note
from eixo.model.excluded_rows import Mention
from eixo.model.preparation import PreparedData, naming_columns
from eixo.model.settings import Settings

FEWEST_ROWS = 8


def without_outliers(prepared: PreparedData, settings: Settings) -> PreparedData:
    from eixo.solvers.robust import regular_rows

    if prepared.data.n_fitted < FEWEST_ROWS:
        raise InputError(
            _(
                "{option} needs at least {fewest} complete rows to tell outliers from the rest, "
                "and there are {count}.",
                option=Option("robust", True),
                fewest=FEWEST_ROWS,
                count=prepared.data.n_fitted,
            )
        )
    problem = prepared.problem(settings)
    with naming_columns(prepared.variables):
        regular = regular_rows(problem)
    rows = positions(prepared.data.fitted, prepared.data.table.n_rows)
    kept = problem.values.read(regular.nonzero()[0])
    if not regular.all() and (kept == kept[0]).all():
        raise InputError(
            _(
                "{option} trusts the majority, and here most rows are the same, which leaves no "
                "variation to analyse. Leave the option out.",
                option=Option("robust", True),
            )
        )
    if len(outlying := rows[~regular]) == 0:
        return prepared.noting(note("The robust search found no outlying row, so all are fitted."))
    return prepared.fitting(rows[regular]).noting(
        counted_note(
            "The robust search found {count:,} outlying row, which is scored but not fitted: "
            "{rows!q}.",
            "The robust search found {count:,} outlying rows, which are scored but not fitted: "
            "{rows!q}.",
            len(outlying),
            rows=Mention.of(prepared.data.labels, outlying).named(prepared.data.table.first_row),
        )
    )
