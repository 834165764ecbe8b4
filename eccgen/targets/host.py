"""What eccgen knows of a project whose source tree it patches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from eccgen import EccgenError
from eccgen.curves.database import with_parameters_of
from eccgen.curves.model import Curve
from eccgen.support import output_directory
from eccgen.targets.tree import Tree


@dataclass(frozen=True)
class Host:
    title: str
    marker_file: str  # A file that only its trees have.
    core_directory: str  # The directory of the tree that gets the core.
    edit_tree: Callable[[Tree, Sequence[Curve]], None]  # Edits the host's own files.

    def find_curve_identifiers(self, names: Iterable[str]) -> set[str]:
        """Return the identifier of each curve that has a core file among `names`."""
        parents = (PurePosixPath(name).parent for name in names)
        return {
            parent.name for parent in parents if parent.parent == PurePosixPath(self.core_directory, "curves")
        }

    def refuse_dropped_curves(self, root: Path, kept_identifiers: set[str], target_name: str) -> None:
        """Raise if `root` is patched for another curve: the host's build needs that curve's files."""
        if dropped := self.find_curve_identifiers(output_directory.recorded(root)) - kept_identifiers:
            raise EccgenError(
                f"{root} is also patched for {', '.join(sorted(dropped))}, whose files this would remove. "
                f"Name every curve, for the target {target_name}."
            )


def map_host_names(title: str, curves: Sequence[Curve], known: Mapping[str, str]) -> dict[str, Curve]:
    """Return each curve by its name in a host that has only the `known` shipped curves. Parameters decide."""
    named: dict[str, Curve] = {}
    for curve in curves:
        shipped = with_parameters_of(curve)
        if not shipped or shipped.name not in known:
            raise EccgenError(f"{title} has no place for {curve}. It takes {', '.join(known)}.")
        if (other := named.setdefault(known[shipped.name], curve)) is not curve:
            raise EccgenError(f"{other} and {curve} are the same curve")
    return named
