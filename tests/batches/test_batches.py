"""A batch gives each item what the single call gives it."""

import re
from dataclasses import replace
from itertools import cycle, islice, product
from random import Random

import built
import pytest
from batches.binding import Batches
from stack.bindings import Steered, with_test_host
from stack.checks import thorough
from stack.test_toy_curves import TOYS, toy
from toy import points, toy_curve

from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.curves.database import lookup, shipped
from eccgen.curves.model import Weierstrass
from eccgen.formulas.library import load
from eccgen.plan.backends import Options
from eccgen.reference.encoding import Encoder
from eccgen.schemes import OPERATIONS, get_batch_operations
from eccgen.targets.generate import generate
from eccgen.targets.rendering import Renderer

GOST_256_A = "id-tc26-gost-3410-2012-256-paramSetA"
FAMILIES = ("P-256", "secp256k1", "brainpoolP256r1", "SM2", GOST_256_A, "Curve25519", "Ed25519", "Ed448")
LANES = 8


def batches(curve, backend="ifma", **how):
    return built.library(curve, backend, Batches, **how)


def cases_by_operation(curve):
    names = [name for name in get_batch_operations(curve) if OPERATIONS[name].has_vectors]
    return {name: [case for case in thorough(curve) if case.operation == name] for name in names}


def assert_batch(library, name, cases, **how):
    cases = list(cases)
    assert library.batch(name, [case.arguments for case in cases], **how) == [c.expected for c in cases], name


def assert_equals_single_calls(library, name, rows):
    rows = list(rows)
    outcomes = library.batch(name, rows)
    assert outcomes == [library.run(name, *row) for row in rows], name
    return outcomes


def assert_vectors_pass(curve, library):
    for name, cases in cases_by_operation(curve).items():
        assert cases
        assert_batch(library, name, islice(cycle(cases), len(cases) + LANES))


@pytest.mark.parametrize("curve", shipped(), ids=str)
def test_the_oracles_vectors(curve):
    assert_vectors_pass(curve, batches(curve))


@pytest.mark.parametrize("backend", built.BACKENDS)
@pytest.mark.parametrize("name", FAMILIES)
def test_each_size_with_a_bad_item_in_each_position(name, backend):
    curve, rng = lookup(name), Random(0)
    library = batches(curve, backend)
    for operation, cases in cases_by_operation(curve).items():
        bad = [case for case in cases if isinstance(case.expected, Failure)]
        good = [case for case in cases if not isinstance(case.expected, Failure)]
        for size in (0, 1, 7, 8, 9) if backend == "ifma" else (0, 1, 2):
            assert_batch(library, operation, rng.choices(good, k=size))
            assert_batch(library, operation, rng.choices(bad or good, k=size))
            for position, failure in product(range(size), sorted({case.expected for case in bad})):
                chosen = rng.choices(good, k=size)
                chosen[position] = rng.choice([case for case in bad if case.expected == failure])
                assert_batch(library, operation, chosen)


@pytest.mark.parametrize("name", ["P-256", "SM2", GOST_256_A, "Curve25519", "Ed25519"])
def test_a_batch_of_many_lane_groups(name):
    curve, rng = lookup(name), Random(0)
    own = tuple(curve.schemes) or ("ec", "public")
    for operation, cases in cases_by_operation(curve).items():
        if operation.startswith(own):
            assert_batch(batches(curve), operation, rng.choices(cases, k=100))


@pytest.mark.parametrize("name", FAMILIES)
def test_an_output_may_overlap_its_inputs(name):
    curve = lookup(name)
    for operation, cases in cases_by_operation(curve).items():
        members = OPERATIONS[operation].item_members
        for member in {"priv", "pub", "msg", "nonce"} & {*members} if "out" in members else ():
            assert_batch(batches(curve), operation, islice(cycle(cases), 40), overlap=member)


def assert_random_operations_work(curve, library):
    for name in get_batch_operations(curve):
        if name.endswith("keypair"):
            pairs = library.batch(name, [()] * 20)
            derive = name.replace("keypair", "public_key")
            assert all(library.run(derive, priv) == pub for pub, priv in pairs)
            assert len(set(pairs)) == 20 or curve.order < 1 << 32
        elif name in ("ecdsa_sign", "gost_sign", "sm2_sign"):
            rng = Random(name)
            keys = [Encoder(curve).scalar(rng.randrange(1, curve.order - 1)) for _ in range(40)]
            rows = [(key, rng.randbytes(32)) for key in keys]
            first, *signatures = library.batch(name, [(bytes(len(keys[0])), bytes(32)), *rows])
            assert first == Failure.BAD_KEY
            for rs, (key, digest) in zip(signatures, rows, strict=True):
                verdict = library.run(name.replace("sign", "verify"), rs, library.public_key(key), digest)
                assert verdict == ACCEPTED


@pytest.mark.parametrize("name", FAMILIES)
def test_new_keys_and_hedged_signatures(name):
    assert_random_operations_work(lookup(name), batches(lookup(name)))


class SteeredBatches(Batches, Steered):
    pass


@pytest.mark.parametrize("name", ["P-256", "SM2", GOST_256_A])
def test_a_hedged_nonce_is_that_of_the_single_call_even_if_the_host_fails_once(name):
    curve, rng = lookup(name), Random(0)
    library = SteeredBatches(with_test_host(curve, built.build_runnable(curve, "ifma")), curve)
    operation = f"{(*curve.schemes, 'ecdsa')[0]}_sign"
    rows = [(Encoder(curve).scalar(rng.randrange(1, curve.order - 1)), rng.randbytes(32)) for _ in range(9)]
    expected = [getattr(library.steer(), operation)(*row) for row in rows]
    for failing_call in range(5):
        assert library.steer(failing_call=failing_call).batch(operation, rows) == expected


def test_without_lanes_a_failing_host_fails_only_its_item():
    curve = lookup("P-256")
    library = SteeredBatches(with_test_host(curve, built.build(curve, "portable64")), curve)
    rows = [(Encoder(curve).scalar(key), bytes(32)) for key in range(1, 4)]
    first, _, third = (library.steer().ecdsa_sign(*row) for row in rows)
    # Each item asks its host for random bytes and then for a hash.
    assert library.steer(failing_call=3).batch("ecdsa_sign", rows) == [first, Failure.HOST_FAILURE, third]


def assert_whole_group(curve, library):
    encode, rng, q = Encoder(curve), Random(0), curve.order
    scalars, everywhere = [*map(encode.scalar, range(q + 1))], [*map(encode.point, points(curve))]
    pubs = assert_equals_single_calls(library, "public_key", product(scalars))
    assert_equals_single_calls(library, "ecdh", product(scalars, rng.sample(everywhere, min(q, 12))))
    assert_equals_single_calls(library, "ecdh", ((rng.choice(scalars), point) for point in everywhere))
    rows = [(rng.choice(scalars), rng.randbytes(1), nonce) for nonce in scalars]
    signatures = assert_equals_single_calls(library, "ecdsa_sign_with_nonce", rows)
    valid = [
        (rs, pubs[int.from_bytes(key)], digest)
        for rs, (key, digest, _) in zip(signatures, rows, strict=True)
        if not isinstance(rs, Failure)
    ]
    assert set(assert_equals_single_calls(library, "ecdsa_verify", valid)) == {ACCEPTED}
    guesses = (
        (b"".join(rng.choices(scalars, k=2)), rng.choice(everywhere), rng.randbytes(1)) for _ in range(999)
    )
    assert_equals_single_calls(library, "ecdsa_verify", guesses)


@pytest.mark.parametrize("name", TOYS)
def test_toy_curves(name):
    curve = toy(name)
    library = batches(curve, cflags=("-O1",))
    assert_whole_group(curve, library)
    if curve.order > 30:  # In a smaller group, some digests have no signature at all.
        assert_random_operations_work(curve, library)


@pytest.mark.parametrize("table_bytes", [None, 256])
def test_every_scalar_of_a_group_with_several_chords(table_bytes):
    """On a curve of real size, no test would meet an exception of the chord rule by chance."""
    curve = replace(toy_curve(Weierstrass, bits=13, a=-3), schemes=("gost", "sm2"))
    library = batches(curve, cflags=("-O1",), options=Options(table_bytes=table_bytes))
    scalars, peer = [*map(Encoder(curve).scalar, range(curve.order))], Encoder(curve).point(curve.generator)
    assert_equals_single_calls(library, "public_key", product(scalars))
    assert_equals_single_calls(library, "ecdh", product(scalars, [peer]))
    assert_vectors_pass(curve, library)


@pytest.mark.parametrize(
    "options",
    [Options(table_bytes=8 << 10), Options(formulas={"dbl": load("weierstrass/dbl-general")})],
    ids=["a comb of several passes", "a user's formula"],
)
def test_other_plans(options):
    curve = lookup("P-192")
    assert_vectors_pass(curve, batches(curve, options=options))


def test_batches_can_be_left_out():
    files = generate([toy("h=4")], Options(batches=False), Renderer([]))
    core = [text for name, text in files.items() if name == "eccgen.h" or name.startswith("curves/")]
    assert len(core) > 1
    assert not re.search("_batch|eccgen_item|vjacobian", "".join(core))
