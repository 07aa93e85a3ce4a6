"""Take a study's outlying rows out of the fit, and name them."""

from dataclasses import replace

from eixo.arrays import positions
from eixo.messages import InputError, Option, _, counted_note, note
from eixo.model.omissions import Mention
from eixo.model.settings import Settings
from eixo.model.study import Study, naming_columns

FEWEST_ROWS = 8


def without_outliers(study: Study, settings: Settings) -> Study:
    from eixo.solvers.robust import regular_rows

    if study.n_fitted < FEWEST_ROWS:
        raise InputError(
            _(
                "{option} needs at least {fewest} complete rows to tell outliers from the rest, "
                "and there are {count}.",
                option=Option("robust", True),
                fewest=FEWEST_ROWS,
                count=study.n_fitted,
            )
        )
    problem = study.problem(settings)
    with naming_columns(study.variables):
        regular = regular_rows(problem)
    rows = positions(study.data.fitted, study.data.table.n_rows)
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
        return study.noting(note("The robust search found no outlying row, so all are fitted."))
    study = replace(study, data=replace(study.data, outlying=outlying)).fitting(rows[regular])
    return study.noting(
        counted_note(
            "The robust search found {count:,} outlying row, which is scored but not fitted: "
            "{rows!q}.",
            "The robust search found {count:,} outlying rows, which are scored but not fitted: "
            "{rows!q}.",
            len(outlying),
            rows=Mention.of(study.data.labels, outlying).named(study.data.table.first_row),
        )
    )
