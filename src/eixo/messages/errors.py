"""What eixo raises."""


class EixoError(Exception):
    """Anything that stops eixo. The message says where, and what to do."""


class InputError(EixoError, ValueError):
    """The table, the file or an option cannot be used as it is."""


class MissingFileError(InputError, FileNotFoundError):
    """There is no file at the path."""


class EixoWarning(UserWarning):
    """Rows or numeric columns were left out of the analysis."""
