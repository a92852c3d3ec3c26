"""Where traces, programs, features and datasets are kept: a directory, or S3."""

import io
import os
import shutil
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import call
from pathlib import Path

from netgent.errors import InputError, NetgentError
from netgent.network.scratch import scratch_folder

_UNFINISHED = ".unfinished-"
_ABSENT = (FileNotFoundError, NotADirectoryError, IsADirectoryError)
NameTest = Callable[[str], bool]


class StoreAwayError(InputError):
    """The store did not answer a check. To a command that is bad set-up; a task may try again."""


class Store(ABC):
    """Keys are relative paths with `/` between their parts. Readers never see half a file."""

    root: str

    @abstractmethod
    def write(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def create(self, key: str, data: bytes) -> bool:
        """Writes only if the key is absent, and says whether it did."""

    @abstractmethod
    def read(self, key: str) -> bytes | None: ...

    @abstractmethod
    def upload(self, key: str, path: Path) -> None: ...

    @abstractmethod
    def download(self, key: str, path: Path) -> None: ...

    @abstractmethod
    def keys(self, prefix: str = "") -> Iterator[str]:
        """The keys that start with `prefix`, in order."""

    @abstractmethod
    def delete(self, key: str) -> None: ...

    def abandon_upload(self, key: str) -> None:  # noqa: B027
        """Frees what an `upload` that was killed still holds outside the key's folder."""

    def folders_with(self, name: str, folder: str, tests: Sequence[NameTest]) -> Iterator[str]:
        """The folders under `folder` that hold the file `name`. Each level has its test."""
        for key in self.keys(f"{folder}/"):
            *parts, last = key.removeprefix(f"{folder}/").split("/")
            if (last, len(parts)) == (name, len(tests)) and all(map(call, tests, parts)):
                yield key.rpartition("/")[0]

    def read_many(self, keys: Iterable[str]) -> list[bytes | None]:
        return list(map(self.read, keys))

    def delete_folder(self, key: str) -> None:
        for inner in list(self.keys(f"{key}/")):
            self.delete(inner)

    @contextmanager
    def local(self, key: str) -> Iterator[Path]:
        """A file with the key's content, for reading only."""
        with scratch_folder() as folder:
            self.download(key, path := folder / key.rpartition("/")[2])
            yield path

    def uri(self, key: str) -> str:
        if not {"", ".", ".."}.isdisjoint(key.split("/")) or "\0" in key:
            raise InputError(f'"{key}" names no place inside the store {self.root}.')
        return f"{self.root}/{key}"

    def key_of(self, uri: str) -> str:
        if not uri.startswith(f"{self.root}/"):
            raise InputError(f"{uri} is not in the store {self.root}. Check NETGENT_STORE.")
        return uri.removeprefix(f"{self.root}/").rstrip("/")

    def check(self) -> None:
        """Raises InputError unless the store can be written to."""
        probe = f".check-{uuid.uuid4().hex}"
        try:
            self.write(probe, b"")
            self.delete(probe)
        except InputError:
            raise
        except NetgentError as error:
            raise StoreAwayError(str(error)) from error


def open_store(location: str) -> Store:
    if location.startswith("s3://"):
        from netgent.traces.s3 import S3Store  # boto3 takes a quarter of a second to import.

        return S3Store(location)
    if "://" in location:
        raise InputError(f"The store {location} must be a directory or s3://bucket/prefix.")
    return DirectoryStore(Path(location))


def open_uri(uri: str) -> tuple[Store, str]:
    """A store and a key for a URI, whichever store it came from."""
    location = uri.rstrip("/") if "://" in uri else str(Path(uri).expanduser().resolve())
    parent, _, name = location.rpartition("/")
    return open_store(parent or "/"), name


class DirectoryStore(Store):
    def __init__(self, folder: Path) -> None:
        self.root = str(folder.expanduser().resolve()).rstrip("/")

    def write(self, key: str, data: bytes) -> None:
        with self._staged(key, lambda draft: draft.write_bytes(data)) as (draft, path):
            draft.replace(path)

    def create(self, key: str, data: bytes) -> bool:
        with self._staged(key, lambda draft: draft.write_bytes(data)) as (draft, path):
            with suppress(FileExistsError):
                path.hardlink_to(draft)
                return True
            return False

    def upload(self, key: str, path: Path) -> None:
        with self._staged(key, lambda draft: shutil.copyfile(path, draft)) as (draft, target):
            draft.replace(target)

    def read(self, key: str) -> bytes | None:
        with self._explained(), suppress(*_ABSENT), io.FileIO(self.uri(key)) as file:
            return file.readall()
        return None

    def download(self, key: str, path: Path) -> None:
        with self.local(key) as source, self._explained():
            path.touch(0o600)
            shutil.copyfile(source, path)

    @contextmanager
    def local(self, key: str) -> Iterator[Path]:
        if not (path := Path(self.uri(key))).is_file():
            raise InputError(f"{path} does not exist.")
        yield path

    def keys(self, prefix: str = "") -> Iterator[str]:
        folder, slash, start = prefix.rpartition("/")
        for name in self._names(folder):
            if name.startswith(start) and not name.startswith(_UNFINISHED):
                key = folder + slash + name
                yield from self.keys(key) if name.endswith("/") else (key,)

    def folders_with(self, name: str, folder: str, tests: Sequence[NameTest]) -> Iterator[str]:
        """Enters only the folders that pass, and lists none of the last level."""
        for inner in self._names(folder):
            if inner.endswith("/") and tests[0](inner[:-1]):
                key = f"{folder}/{inner[:-1]}"
                if tests[1:]:
                    yield from self.folders_with(name, key, tests[1:])
                elif os.access(f"{self.root}/{key}/{name}", os.F_OK):
                    yield key

    def _names(self, folder: str) -> list[str]:
        """In the order of S3's keys. That of a folder ends with a slash."""
        with self._explained(), suppress(*_ABSENT):
            entries = os.scandir(self.uri(folder) if folder else f"{self.root}/")
            return sorted(entry.name + "/" * entry.is_dir() for entry in entries)
        return []

    def delete(self, key: str) -> None:
        with self._explained():
            Path(self.uri(key)).unlink(missing_ok=True)

    def delete_folder(self, key: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            shutil.rmtree(self.uri(key))

    def key_of(self, uri: str) -> str:
        return super().key_of(uri if "://" in uri else str(Path(uri).expanduser().resolve()))

    @contextmanager
    def _staged(self, key: str, fill: Callable[[Path], object]) -> Iterator[tuple[Path, Path]]:
        """A finished private file beside the key's place, and that place."""
        path = Path(self.uri(key))
        draft = path.with_name(_UNFINISHED + uuid.uuid4().hex)
        with self._explained():
            for folder in reversed([parent for parent in path.parents if not parent.exists()]):
                folder.mkdir(0o700, exist_ok=True)
            draft.touch(0o600)
            try:
                fill(draft)
                # Or a power cut could leave a manifest without the files that it lists.
                _flush(draft)
                yield draft, path
                _flush(path.parent)
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot use the store {self.root}: {error.strerror}. "
                "Point NETGENT_STORE at a directory that you can write to, with room."
            ) from error


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
