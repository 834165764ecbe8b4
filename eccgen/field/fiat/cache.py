"""Keeps what took long to get, under the user's cache directory."""

import fcntl
import hashlib
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from eccgen import EccgenError


def directory() -> Path:
    path = user_cache_path("eccgen") / "fiat-crypto"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise EccgenError(f"cannot write to the cache in {directory()}: {error.strerror}") from error


def _seal(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).hexdigest().encode()


def cached(key: object, create: Callable[[], str]) -> str:
    """What `create` returned for this key. Of several processes one creates it, and the others wait.

    An entry begins with a digest of its name and content, so that one that is cut short is made again.
    """
    path = directory() / hashlib.sha256(repr(key).encode()).hexdigest()
    with path.open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        seal, _, content = path.read_bytes().partition(b"\n")
        if seal != _seal(path.name, content):
            content = create().encode()
            write(path, _seal(path.name, content) + b"\n" + content)
        return content.decode()
