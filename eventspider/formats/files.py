"""Replacing files so that a failure leaves the old ones in place."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from filelock import FileLock

from eventspider.errors import EventspiderError

Write = Callable[[TextIO], None]

_OWN_FOLDER = ".eventspider-publish"


@contextmanager
def drafting(path: Path) -> Iterator[TextIO]:
    """A text file whose content goes to `path` once all of it is written. `path` may be a link or a device."""
    with TemporaryDirectory() as folder:
        with _writing(draft := Path(folder, "draft")) as file:
            yield file
        with draft.open("rb") as written, path.open("wb") as target:
            shutil.copyfileobj(written, target)


def replace_files(folder: Path, files: Mapping[str, Write]) -> None:
    """Replace all of these files in the folder, or none. Refuses to replace one that it did not write itself.

    The folder itself stays, since it may be a mount point or a checkout. So the new files are written in full, and then
    renamed into place.
    """
    own = folder / _OWN_FOLDER
    drafts, backups, record = own / "new", own / "old", own / "written"
    if folder.exists() and not folder.is_dir():
        raise EventspiderError(f"{folder} is a file: name a folder to publish in")
    if not own.exists():  # so that a refusal leaves nothing behind
        _check_replaceable(folder, files, known=())
    own.mkdir(parents=True, exist_ok=True)
    with FileLock(own / "lock"), _scratch_folder(drafts), _scratch_folder(backups):
        for name, write in files.items():
            with _writing(drafts / name) as file:
                write(file)
        known = record.read_text("utf-8", "replace").split() if record.exists() else []
        _check_replaceable(folder, files, known)
        digests = [_digest(drafts / name) for name in files]
        _write_record(record, [*known, *digests])  # whichever files a killed run leaves, the next one knows them
        _move_all(files, drafts, folder, backups)
        _write_record(record, digests)


def _check_replaceable(folder: Path, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        path = folder / name
        if path.is_symlink() or (path.exists() and not (path.is_file() and _digest(path) in known)):
            raise EventspiderError(
                f"{path} was not written by `eventspider publish`, or has been changed since, so nothing was "
                "published: move it away, or name another folder"
            )


def _move_all(names: Collection[str], drafts: Path, folder: Path, backups: Path) -> None:
    """If one cannot be moved, those before it are put back."""
    for name in names:
        if (folder / name).exists():
            shutil.copy2(folder / name, backups / name)
            shutil.copymode(folder / name, drafts / name)
    try:
        for name in names:
            (drafts / name).replace(folder / name)
    except BaseException:
        for name in names:
            if (drafts / name).exists():
                continue
            if (backups / name).exists():
                (backups / name).replace(folder / name)
            else:
                (folder / name).unlink()
        raise


def _digest(path: Path) -> str:
    """The same with either kind of line end, as git may convert them."""
    return sha256(path.read_bytes().replace(b"\r", b"")).hexdigest()


def _write_record(path: Path, digests: Iterable[str]) -> None:
    with _writing(draft := path.with_suffix(".new")) as file:
        file.writelines(f"{digest}\n" for digest in digests)
    draft.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    """A file as the formats need it, which is on the disk afterwards."""
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _scratch_folder(path: Path) -> Iterator[None]:
    shutil.rmtree(path, ignore_errors=True)  # a killed run's
    path.mkdir()
    try:
        yield
    finally:
        shutil.rmtree(path)
