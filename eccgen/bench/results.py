"""The measurements of one run, and their JSON form."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from eccgen import EccgenError
from eccgen.bench.workload import OPERATIONS
from eccgen.support.input_limits import read_at_most

ECCGEN = "eccgen"
BASELINES = ("OpenSSL", "gost-engine")  # No curve has both.
MAX_FILE_MEGABYTES = 4
MAX_NUMBER = 10**9  # Of any count, size or time. Nor is a time below its inverse.

type Count = Annotated[int, Field(strict=True, ge=0, le=MAX_NUMBER)]
type Microseconds = Annotated[
    float, Field(strict=True, allow_inf_nan=False, ge=1 / MAX_NUMBER, le=MAX_NUMBER)
]


def _check_unique(names: Iterable[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise ValueError(f"it has {name!r} twice")


@dataclass(frozen=True)
class Cell:
    """One operation on one curve."""

    microseconds: dict[str, Microseconds]  # By implementation.
    stack_bytes: Count

    def __post_init__(self) -> None:
        if ECCGEN not in self.microseconds:
            raise ValueError(f"microseconds has no time for {ECCGEN}")

    @property
    def ours(self) -> float:
        return self.microseconds[ECCGEN]

    @property
    def baseline(self) -> str | None:
        return next((name for name in BASELINES if name in self.microseconds), None)

    @property
    def best_peer(self) -> str | None:
        peers = (name for name in self.microseconds if name != ECCGEN)
        return min(peers, key=self.microseconds.__getitem__, default=None)

    def ratio(self, peer: str) -> float:
        """Above 1 where eccgen is the faster."""
        return self.microseconds[peer] / self.ours


@dataclass(frozen=True)
class CurveResult:
    name: str
    scheme: str
    backend: str
    code_bytes: Count
    table_bytes: Count
    cells: dict[str, Cell]  # By operation.
    batches: dict[str, Cell] = field(default_factory=dict)  # The same, for each item of a batch.

    def __post_init__(self) -> None:
        if unknown := (self.cells | self.batches).keys() - set(OPERATIONS):
            raise ValueError(f"there is no operation {min(unknown)!r}")

    @property
    def implementations(self) -> list[str]:
        return list(dict.fromkeys(name for cell in self.cells.values() for name in cell.microseconds))


@with_config(ConfigDict(extra="forbid"))  # The nested classes inherit it.
@dataclass(frozen=True)
class Results:
    cpu: str
    compiler: str
    cflags: str
    arguments: list[str]
    rounds: Count
    versions: dict[str, str | None]  # By implementation. None for a peer that is not installed.
    curves: list[CurveResult]

    def __post_init__(self) -> None:
        if not self.curves:
            raise ValueError("it has no curve")
        _check_unique(curve.name for curve in self.curves)

    @property
    def has_other_peers(self) -> bool:
        """Whether any peer ran besides the baselines."""
        return any(
            name not in (ECCGEN, *BASELINES) for curve in self.curves for name in curve.implementations
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    _check_unique(name for name, _ in pairs)
    return dict(pairs)


def _describe_error(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "its nesting depth exceeds the recursion limit"
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        location = "".join(f"[{key!r}]" for key in first["loc"])
        return f"run{location}: {first['msg'].removeprefix('Value error, ')}"
    return str(error)


def read(path: Path) -> Results:
    try:
        # Pydantic's own parser would accept a duplicate key, and reject UTF-16.
        saved = json.loads(read_at_most(path, MAX_FILE_MEGABYTES, "MB"), object_pairs_hook=_build_object)
        return TypeAdapter(Results).validate_python(saved)
    except (EccgenError, ValueError, RecursionError) as error:
        cause = _describe_error(error)
        raise EccgenError(f"{path} is not what `eccgen bench --json` writes: {cause}") from error
