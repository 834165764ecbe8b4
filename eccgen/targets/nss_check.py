"""The program that runs known answers on a built freebl. NSS has no test runner that reads files."""

from collections.abc import Sequence

from eccgen.api.outcome import Failure
from eccgen.kat.export.c_table import format_row
from eccgen.kat.model import Case, VectorSet
from eccgen.targets.rendering import Renderer

_OPERATIONS = ("public_key", "ecdh", "ecdsa_sign_with_nonce", "ecdsa_verify")
_ARGUMENT_COUNT = 3  # Of a test_vector in templates/nss/kat.c.mako.


def render_check_files(core_directory: str, sets: Sequence[VectorSet], renderer: Renderer) -> dict[str, str]:
    """Return the program and its Makefile, by their paths in NSS's tree."""
    tables = {
        vectors.curve.p.bit_length(): {
            operation: [
                format_row(case, *case.arguments, *[b""] * (_ARGUMENT_COUNT - len(case.arguments)))
                for case in vectors.cases
                if case.operation == operation and _applies_to_freebl(case)
            ]
            for operation in _OPERATIONS
        }
        for vectors in sets
    }
    return {
        f"{core_directory}/check/kat.c": renderer.render("nss/kat.c", tables=tables),
        f"{core_directory}/check/Makefile": renderer.headed(renderer.render("nss/Makefile")),
    }


def _applies_to_freebl(case: Case) -> bool:
    """freebl refuses compressed points and empty digests. Some versions reduce a bad scalar."""
    arguments = case.named_arguments
    point = arguments.get("peer", arguments.get("pub", b"\x04"))
    has_valid_scalars = case.expected not in (Failure.BAD_KEY, Failure.BAD_ARGUMENT)
    return has_valid_scalars and point[:1] == b"\x04" and arguments.get("digest") != b""
