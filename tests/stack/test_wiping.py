"""A call leaves nothing on the stack that depends on its secrets, with libcrypto as its host."""

import ctypes
import shutil
from random import Random

import built
import pytest
from stack.bindings import Placed, Steered, with_test_host

from eccgen.curves.database import lookup
from eccgen.reference.encoding import Encoder
from eccgen.schemes.eddsa import ENCODED

PAINT = 0xCD
STACK = ctypes.create_string_buffer(1 << 20)


class Painted(Placed, Steered):
    """Runs each call on a freshly painted stack, and keeps what it leaves there."""

    def _invoke(self, function, words):
        ctypes.memset(STACK, PAINT, len(STACK))
        arguments = (ctypes.c_size_t * 8)(*words)
        status = self._library.call_on_stack(STACK, ctypes.c_size_t(len(STACK)), function, arguments)
        self.stacks.append(STACK.raw)
        return status


def secret_calls(curve, seed):
    """The name and the arguments of each function that handles a secret. Only secrets depend on the seed."""
    rng, encode = Random(seed), Encoder(curve)
    priv, nonce = (encode.scalar(rng.randrange(1, curve.order - 1)) for _ in range(2))
    peer, digest = encode.point(curve.wire_generator), bytes(range(32))
    key, eddsa_seed = rng.randbytes(curve.field_bytes), rng.randbytes(ENCODED.get_length(curve))
    calls = {
        None: [
            ("keypair",),
            ("public_key", priv),
            ("ecdh", priv, peer),
            ("ecdsa_sign", priv, digest),
            ("ecdsa_sign_rfc6979", priv, digest, "sha512"),
            ("ecdsa_sign_with_nonce", priv, digest, nonce),
            ("mul_base", priv),
            ("mul", priv, peer),
        ],
        "gost": [
            ("gost_sign", priv, digest),
            ("gost_sign_with_nonce", priv, digest, nonce),
            ("gost_vko", priv, peer, digest[:8]),
        ],
        "sm2": [("sm2_sign", priv, digest), ("sm2_sign_with_nonce", priv, digest, nonce)],
        "xdh": [("xdh_keypair",), ("xdh_public_key", key), ("xdh", key, b"\7" * len(key))],
        "eddsa": [
            ("eddsa_keypair",),
            ("eddsa_public_key", eddsa_seed),
            ("eddsa_sign", eddsa_seed, digest, "pure", b""),
        ],
    }
    return [call for scheme in (None, *curve.schemes) for call in calls[scheme]]


def residues(curve, directory, binding=Painted):
    """For each function that leaves something: how far down the stack the deepest such byte is."""
    library = binding(with_test_host(curve, directory), curve)

    def stacks(seed, name, *arguments):
        library.stacks = []
        assert isinstance(getattr(library.steer(random_byte=seed), name)(*arguments), bytes | tuple)
        return library.stacks

    found = {}
    for first, second in zip(secret_calls(curve, 1), secret_calls(curve, 2), strict=True):
        stacks(1, *first)  # libcrypto sets itself up in its first call.
        for one, other in zip(stacks(1, *first), stacks(2, *second), strict=True):
            if difference := int.from_bytes(one) ^ int.from_bytes(other):
                found[first[0]] = (difference.bit_length() + 7) // 8
    return found


GOST_512_C = "id-tc26-gost-3410-2012-512-paramSetC"
BUILDS = [
    *((name, "gcc", "-O2") for name in ("P-192", "P-256", "secp256k1", "SM2", "P-384", "P-521", GOST_512_C)),
    *((name, "gcc", "-O2") for name in ("Curve25519", "Ed25519", "Curve448", "Ed448")),
    *((name, "clang", "-O2") for name in ("P-256", "P-521", "Ed25519")),
    *(("P-256", cc, level) for cc in ("gcc", "clang") for level in ("-O0", "-O3", "-Os")),
]


@pytest.mark.parametrize(
    ("name", "cc", "level", "backend"),
    [(*build, each) for build in BUILDS for each in built.backends_at(build[-1])],
)
def test_no_secret_stays_on_the_stack(name, cc, level, backend):
    curve, how = lookup(name), {"cc": cc, "cflags": (level,)}
    built.require_cpu(backend)
    assert residues(curve, built.build(curve, backend, **how)) == {}


@pytest.mark.parametrize("fault", ["wipe(area, 1)", "wipe(area + sizeof area - 768, 768)"])
def test_a_wipe_that_falls_short_is_caught(fault, tmp_path):
    curve = lookup("P-192")
    shutil.copytree(built.source(curve), tmp_path, dirs_exist_ok=True)
    header = tmp_path / "eccgen_wipe.h"
    header.write_text(header.read_text().replace("wipe(area, sizeof area)", fault))
    built.make_code(tmp_path, curve, "portable64")
    assert residues(curve, tmp_path).keys() == {name for name, *_ in secret_calls(curve, 1)}
