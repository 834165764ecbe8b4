"""What is timed on a curve: its scheme, its inputs, and the expected results."""

import random
from dataclasses import dataclass, replace

from eccgen import EccgenError, schemes
from eccgen.api.outcome import Argument, Failure
from eccgen.api.parameter import SCALAR
from eccgen.check.library import LibraryProcess
from eccgen.curves.model import Curve
from eccgen.reference.encoding import Encoder

OPERATIONS = ("keygen", "derive", "sign", "verify")
BATCHES = {f"batch {name}": name for name in OPERATIONS}
BATCH = 8
ROTATION = 64
UKM_BYTES = 8

# In the order of `enum scheme`, each with its operations.
SCHEMES = {name: tuple(scheme.benchmark) for name, scheme in schemes.SCHEMES.items() if scheme.benchmark}


def select_scheme(curve: Curve) -> str:
    return next((name for name in curve.schemes if name in SCHEMES), "ecdsa")


@dataclass(frozen=True)
class Input:
    priv: bytes
    pub: bytes
    peer: bytes
    ukm: bytes
    message: bytes
    signature: bytes = b""
    nonce: bytes = b""
    batch_signature: bytes = b""  # The same, except in SM2, where a batch hashes the message first.


class Workload:
    """Seeded inputs. The generated library computes the expected results, so each peer checks it too."""

    def __init__(self, curve: Curve, library: LibraryProcess) -> None:
        self.curve, self.scheme, self._library = curve, select_scheme(curve), library
        self._batch_names = {
            role: batch for role, (_, batch) in schemes.SCHEMES[self.scheme].benchmark.items()
        }
        self._random = random.Random(curve.order)
        self.inputs = [self._generate_input() for _ in range(ROTATION)]
        self.forged = replace(self.inputs[0], message=self.inputs[1].message)

    def compute_public_key(self, priv: bytes) -> bytes:
        return self._run_operation(self._batch_names["keygen"], priv)

    def compute_secret(self, values: Input) -> bytes:
        """For VKO, the bytes that are to be hashed."""
        if self.scheme != "gost":
            return self._run_operation(self._batch_names["derive"], values.priv, values.peer)
        point, size = (
            self._run_operation("gost_vko", values.priv, values.peer, values.ukm),
            self.curve.field_bytes,
        )
        return point[size:0:-1] + point[:size:-1]

    def compute_batch_result(self, operation: str, values: Input) -> bytes:
        """A batch uses no randomness, so its result is unique. Its VKO returns the point."""
        if operation != "derive":
            return {"keygen": values.pub, "sign": values.batch_signature, "verify": b""}[operation]
        return (
            self._run_operation("gost_vko", values.priv, values.peer, values.ukm)
            if self.scheme == "gost"
            else self.compute_secret(values)
        )

    def verify_signature(self, values: Input, signature: bytes) -> bool:
        form = ("pure", b"") if self.scheme == "eddsa" else ()
        return self._library.run(f"{self.scheme}_verify", signature, values.pub, values.message, *form) == b""

    def _generate_input(self) -> Input:
        priv, peer = self._generate_private_key(), self.compute_public_key(self._generate_private_key())
        # gost-engine takes only a digest as long as a coordinate.
        message = self._random.randbytes(self.curve.field_bytes if self.scheme == "gost" else 32)
        unsigned = Input(
            priv, self.compute_public_key(priv), peer, self._random.randbytes(UKM_BYTES), message
        )
        if self.scheme == "xdh":
            return unsigned
        if self.scheme == "eddsa":
            signature = self._run_operation("eddsa_sign", priv, message, "pure", b"")
            return replace(unsigned, signature=signature, batch_signature=signature)
        nonce, hashed = self._generate_private_key(), message
        if self.scheme == "sm2":
            hashed = self._run_operation("sm2_digest", unsigned.pub, unsigned.ukm, message)
        signature, batch_signature = (
            self._run_operation(f"{self.scheme}_sign_with_nonce", priv, m, nonce) for m in (message, hashed)
        )
        return replace(unsigned, signature=signature, nonce=nonce, batch_signature=batch_signature)

    def _generate_private_key(self) -> bytes:
        (key,) = schemes.OPERATIONS[self._batch_names["keygen"]].inputs
        if key.type is not SCALAR:
            return self._random.randbytes(key.get_length(self.curve))
        return Encoder(self.curve).scalar(self._random.randrange(1, self.curve.order - 1))

    def _run_operation(self, name: str, *arguments: Argument) -> bytes:
        outcome = self._library.run(name, *arguments)
        if isinstance(outcome, Failure):
            raise EccgenError(f"{self.curve}: the generated {name} failed with {outcome}")
        return outcome
