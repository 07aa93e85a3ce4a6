"""Make the scratch folders in which outputs are written before they are moved into place."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PREFIX = ".eixo-"
# A process locks this file while it runs. The system releases the lock if the process is killed.
LOCK = ".eixo-lock"


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """Yield a temporary folder in `parent`, after removing those left by killed processes."""
    for lock in list(parent.glob(f"{PREFIX}*/{LOCK}")):
        with suppress(OSError):
            _remove_if_abandoned(lock)
    folder = parent / (PREFIX + os.urandom(8).hex())
    # On Windows, the files of a private folder would stay private after they are moved out.
    folder.mkdir(mode=0o777 if sys.platform == "win32" else 0o700)
    try:
        with (folder / LOCK).open("wb", buffering=0) as held:
            with suppress(OSError):  # some network disks have no locks
                _lock(held.fileno())
                held.write(b"held")
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_into_place(staged: Path, target: Path) -> None:
    """Replace a file in one step. The new one keeps the owner and the permissions of the old."""
    if sys.platform != "win32" and target.exists():
        old = target.stat()
        for user, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):  # only root can give a file away
                os.chown(staged, user, group)
        with suppress(OSError):  # some disks have no permissions
            shutil.copystat(target, staged)  # unlike chmod, this copies access control lists
        os.utime(staged)
    staged.replace(target)


def _remove_if_abandoned(lock: Path) -> None:
    """Remove the folder of this lock. Raise OSError if its process is still running."""
    if lock.stat().st_size == 0:  # its run has not locked it yet, or could not
        return
    with lock.open("r+b") as file:
        _lock(file.fileno())
    lock.unlink()
    shutil.rmtree(lock.parent)


def _lock(descriptor: int) -> None:
    if sys.platform != "win32":  # Windows needs no lock, as it does not delete an open file
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
