"""Reading a policy from disk, and writing any output whole or not at all."""

import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fairness.errors import InputError
from fairness.policy.policy import Policy

# Far above any real policy, and low enough that a data file given by mistake is refused at once.
MAX_POLICY_BYTES = 10_000_000

_TERMINATING = ("SIGTERM", "SIGHUP")


def load_policy(path: str | Path) -> Policy:
    """Read and check a policy file."""
    try:
        with Path(path).open("rb") as file:
            text = file.read(MAX_POLICY_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read the policy '{path}': {error.strerror}.") from error
    return read_policy(text, str(path))


def read_policy(content: bytes, name: str) -> Policy:
    """As ``load_policy``, for a file's content. Messages call it ``name``."""
    try:
        return Policy.from_json(content[:MAX_POLICY_BYTES])
    except InputError as error:
        raise InputError(f"Cannot use '{name}'. {error}") from error


def check_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be a file."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(f"Cannot write '{path}': there is no folder '{target.parent}'.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Cannot write '{path}': it is a folder or a device. Name a file.")
    if any(Path(source).exists() and target.samefile(source) for source in inputs):
        raise InputError(f"'{path}' is an input, and is never overwritten. Name another file.")


@contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Open a temporary file that replaces ``path`` only if the block ends without an error."""
    with _drafts() as drafts, drafts.open(path) as file:
        yield file


def write_whole(path: str | Path, content: str | bytes) -> None:
    """Write a file whole or not at all. Text is written as UTF-8."""
    write_together({Path(path): content})


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """Write all of these files or none, so that a policy and its model always match."""
    with _drafts() as drafts:
        for path, content in files.items():
            with drafts.open(path) as file:
                file.write(content.encode() if isinstance(content, str) else content)


class _Drafts:
    """Temporary files, each written beside its target and then renamed over it."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}
        # A copy of each target that is being replaced; None if there was no such file.
        self._backups: dict[Path, Path | None] = {}
        self._scratch: list[Path] = []

    @contextmanager
    def open(self, path: str | Path) -> Iterator[BinaryIO]:
        check_output(path)
        target = Path(path).resolve()
        draft = self._drafts[target] = self._beside(target)
        with _writing(path), draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file

    def commit(self) -> None:
        """Rename each draft over its target, keeping backups in case a later rename fails."""
        # Once the last rename succeeds nothing is rolled back, so its target needs no backup.
        for target in list(self._drafts)[:-1]:
            with _writing(target):
                copy = shutil.copy2(target, self._beside(target)) if target.exists() else None
            self._backups[target] = Path(copy) if copy else None
        for target, draft in self._drafts.items():
            with _writing(target):
                draft.replace(target)

    def clean_up(self) -> None:
        """Roll back an unfinished commit, and delete every temporary file."""
        unfinished = any(draft.exists() for draft in self._drafts.values())
        for target, copy in self._backups.items() if unfinished else ():
            with suppress(OSError):
                if copy:
                    copy.replace(target)
                else:
                    target.unlink()
        for path in self._scratch:
            with suppress(OSError):
                path.unlink()

    def _beside(self, target: Path) -> Path:
        self._scratch.append(target.with_name(f".evenodds-{secrets.token_hex(4)}.part"))
        return self._scratch[-1]


@contextmanager
def _drafts() -> Iterator[_Drafts]:
    drafts = _Drafts()
    with _on_termination(drafts.clean_up):
        try:
            yield drafts
            drafts.commit()
        finally:
            drafts.clean_up()


@contextmanager
def _writing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror or error}.") from error


@contextmanager
def _on_termination(clean_up: Callable[[], None]) -> Iterator[None]:
    """Run ``clean_up`` on SIGTERM or SIGHUP, which end Python without running ``finally``.

    A signal that the program already handles or ignores is left alone.
    """

    def stop(number: int, frame: object) -> None:
        clean_up()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    terminating = (each for each in signal.Signals if may_handle and each.name in _TERMINATING)
    unhandled = [each for each in terminating if signal.getsignal(each) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
