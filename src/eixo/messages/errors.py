"""What eixo raises."""


class EixoError(Exception):
    """Anything that stops eixo. The message says where, and what to do."""


class InputError(EixoError, ValueError):
    """The table, the file or an option cannot be used as it is."""


class RowError(InputError):
    """About one row of a table, whose position lets a reader add the line of the file."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


class NoRowsError(InputError):
    """A file has no data. Among the parts of a table that is no fault."""


class MissingFileError(InputError, FileNotFoundError):
    """There is no file at the path."""


class EixoWarning(UserWarning):
    """Rows or numeric columns were left out of the analysis."""
