"""The calls that handle secrets, and the secrets to make them with."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from eccgen.api.operation import Operation
from eccgen.api.parameter import BYTES, SCALAR, Enumeration, Parameter, Structure, Usage
from eccgen.curves.model import Curve
from eccgen.schemes import OPERATIONS, get_operations

RANDOM_SECRETS = 6
NOISE_BYTES = 256  # More than any seed or key, and than any answer of the host.
MESSAGE_BYTES = 32  # The length of a public byte string, unless a variant of the operation gives another.

# A function of the API and its arguments, by the names of harness.c. What is not in `secret` is public.
Step = tuple[str, str]


@dataclass(frozen=True)
class Secret:
    key: bytes
    nonce: bytes
    noise: bytes  # A seed, an XDH key, and every hash and random string that the host gives.


def _bind_input(parameter: Parameter, variant: Mapping[str, int | str]) -> tuple[str, str]:
    """Return the value and the length of `parameter`, by the names of harness.c."""
    if isinstance(parameter.type, Structure):
        return f"&{parameter.type.name}", ""
    if isinstance(parameter.type, Enumeration):
        return parameter.type.format_enumerator(str(variant[parameter.name])), ""
    if parameter.is_secret:
        member = "nonce" if parameter.usage is Usage.NONCE else "key"
        value = f"secret.{member if parameter.type in (SCALAR, BYTES) else 'noise'}"
        return value, f"sizeof {value}"
    if parameter.usage is Usage.PUB and parameter.type is BYTES:
        return "peer", "sizeof peer"
    return "message", str(variant.get(parameter.name, MESSAGE_BYTES))


def _list_steps(operation: Operation, variant: Mapping[str, int | str]) -> tuple[Step, ...]:
    """Return the call of the constructor of each structure that `operation` takes, and then its own."""

    def bind(parameter: Parameter) -> tuple[str, str]:
        if parameter.is_output and not isinstance(parameter.type, Structure):
            return f"out[{operation.outputs.index(parameter)}]", ""
        return _bind_input(parameter, variant)

    called = *(OPERATIONS[structure.constructor] for structure in operation.structures.values()), operation
    return tuple((each.name, ", ".join(each.list_arguments(bind))) for each in called)


def list_secret_calls(curve: Curve) -> dict[str, tuple[Step, ...]]:
    """Return the steps of each variant of each operation that has a secret parameter."""
    return {
        name + suffix: _list_steps(operation, variant)
        for name, operation in get_operations(curve).items()
        if operation.has_secrets and not operation.is_constructor
        for suffix, variant in operation.check_variants.items()
    }


def list_batch_calls(curve: Curve) -> dict[str, tuple[Step, ...]]:
    """The same calls as batches, each with the item in every lane. They differ only where lanes run."""
    calls = {}
    for name, (*preparations, (function, arguments)) in list_secret_calls(curve).items():
        if name == function and OPERATIONS[function].batch_finish:
            pairs = zip(OPERATIONS[function].item_members, arguments.split(", "), strict=True)
            item = ", ".join(f".{member} = {value}" for member, value in pairs)
            batch = f"{function}_batch", f"in_every_lane((eccgen_item){{{item}}}), ECCGEN_BATCH_LANES"
            calls[f"{name}_batch"] = *preparations, batch
    return calls


def list_structures(curve: Curve) -> list[str]:
    """Return the name of each structure that an operation takes. harness.c has a variable for it."""
    operations = get_operations(curve).values()
    return sorted({structure.name for each in operations for structure in each.structures.values()})


def generate_secrets(curve: Curve) -> list[Secret]:
    """Keys out of range, extreme ones and random ones. The same every time."""
    random, q, size = Random(0), curve.order, curve.scalar_bytes
    top = 1 << (q.bit_length() - 1)
    extremes = [1, 2, q - 1, q - 2, top, top - 1]

    def build_secret(key: int, nonce: int, noise: bytes) -> Secret:
        return Secret(key.to_bytes(size), nonce.to_bytes(size), noise.ljust(NOISE_BYTES, b"\0"))

    def draw_secret() -> Secret:
        # With its top bit clear, the noise is a nonce that RFC 6979 accepts.
        noise = random.getrandbits(8 * NOISE_BYTES - 1).to_bytes(NOISE_BYTES)
        return build_secret(random.randrange(1, q), random.randrange(1, q), noise)

    return [
        build_secret(0, 1, b""),
        build_secret(q, 1, b""),
        build_secret(256**size - 1, 1, b"\xff" * NOISE_BYTES),
        # A fresh key or a hedged nonce is the first size + 8 bytes of the noise, modulo q.
        *(build_secret(k, k, k.to_bytes(size + 8)) for k in extremes),
        *(draw_secret() for _ in range(RANDOM_SECRETS)),
    ]
