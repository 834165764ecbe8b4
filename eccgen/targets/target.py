"""What the module of a target declares: a library, an OpenSSL module, or a patch for a source tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from eccgen.curves.model import Curve
from eccgen.plan.backends import Options
from eccgen.targets.host import Host
from eccgen.targets.profile import WHOLE, Profile
from eccgen.targets.rendering import Renderer

BUILD_HINT = "Build with `make -C {output}`."
MODULE_HINT = f"{BUILD_HINT} To turn it on, set OPENSSL_CONF to the openssl.cnf that this leaves."
PATCH_HINT = "These are the new files alone. `eccgen patch` also edits a tree to use them."


@dataclass(frozen=True)
class Target:
    name: str
    # Returns its own files by their paths, given the curves, a Renderer and its settings as keywords.
    render_files: Callable[..., dict[str, str]]
    # Returns the files of its known-answer tests.
    render_checks: Callable[[Sequence[Curve], Renderer], dict[str, str]] = lambda curves, renderer: {}
    profile: Profile = WHOLE
    has_batches: bool = False
    derive_settings: Callable[[Options], Mapping[str, object]] = lambda options: {}
    accepts: Callable[[Curve], bool] = lambda curve: True  # Whether --all includes this shipped curve.
    curve_names: tuple[str, ...] = ()  # If set, it has these curves and takes no others.
    hint: str = BUILD_HINT  # Printed after `generate`. It may use {output} and the first curve's {api}.
    host: Host | None = None  # Set for a patch.
