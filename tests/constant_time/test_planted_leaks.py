"""Leaks are written into real generated code. Each method must find those that it can see."""

import shutil

import built
import pytest
from tools import require

from eccgen import EccgenError
from eccgen.check.build import cpu_lacks
from eccgen.check.harness import link_harness
from eccgen.check.instrumentation import Kind
from eccgen.check.memcheck import memcheck
from eccgen.check.trace_comparison import compare_traces
from eccgen.curves.database import find

CURVE = find("secp192r1")
SIGNING = {"ecdsa_sign", "ecdsa_sign_rfc6979", "ecdsa_sign_with_nonce"}
FIXED_BASE = {"keypair", "public_key", "mul_base", *SIGNING}
VARIABLE_BASE = {"ecdh", "mul"}
needs_ifma = pytest.mark.skipif(bool(cpu_lacks("ifma")), reason="this CPU has no AVX-512 IFMA")

# A file, the line after which a leak goes, and the calls that run it.
COMB = "mul.h", "*index = (window ^ is_negative) & (COMB_ENTRIES - 1);", FIXED_BASE
WINDOW = "mul.h", "size = num_signed_digit(&is_negative, k, i, WINDOW);", VARIABLE_BASE
NONCE = "ecdsa.h", "invert_pair(&point.Z, &inverse);", SIGNING
VECTOR_COMB = "mul_ifma.h", "windows = _mm512_srlv_epi64(vbroadcast(bytes), shifts);", FIXED_BASE
VECTOR_WINDOW = "mul_ifma.h", *WINDOW[1:]


def planted(folder, backend, *leaks, cc="gcc"):
    """Each leak is a site and a statement."""
    require("valgrind")
    shutil.copytree(built.source(CURVE), folder, dirs_exist_ok=True)
    for (name, line, _), leak in leaks:
        path = folder / "curves" / CURVE.identifier / name
        text = path.read_text()
        assert text.count(line) == 1
        path.write_text(text.replace(line, f"{line} {{ static volatile word sink[64]; {leak} }}"))
    built.make_code(folder, CURVE, backend, cc)
    return link_harness(folder, CURVE, [built.compiler(cc)])


def found(observation):
    return {(leak.call, leak.reason) for leak in observation.leaks}


def expected(site, kind):
    return {(call, kind) for call in site[2]}


@pytest.mark.parametrize(
    ("backend", "site", "leak", "kind"),
    [
        ("portable64", WINDOW, "if (is_negative) sink[0] = 1;", Kind.BRANCH),
        ("portable32", NONCE, "if (inverse.v[0] & 1) sink[0] = 1;", Kind.BRANCH),
        ("portable64", COMB, "sink[*index] = 1;", Kind.ADDRESS),
        ("portable32", WINDOW, "sink[0] = sink[size];", Kind.ADDRESS),
    ],
)
def test_both_methods_find_a_scalar_leak(tmp_path, backend, site, leak, kind):
    harness = planted(tmp_path, backend, (site, leak))
    assert found(memcheck(harness, CURVE)) == expected(site, kind)
    assert found(compare_traces(harness, CURVE)) == expected(site, kind)


@pytest.mark.parametrize(
    ("backend", "leak"),
    [
        ("portable32", "sink[0] = 1000 / (size + 1);"),
        ("portable64", "sink[0] = (wide)size * ~(word)0 % ((wide)sink[1] + 3);"),
    ],
)
def test_the_trace_finds_a_short_and_a_long_division(tmp_path, backend, leak):
    harness = planted(tmp_path, backend, (WINDOW, leak))
    assert found(compare_traces(harness, CURVE)) >= expected(WINDOW, Kind.DIVISION)


def test_the_trace_finds_what_is_no_branch_or_index(tmp_path):
    leaks = {
        Kind.DIVISION: (NONCE, "sink[0] = inverse.v[0] / (sink[1] + 3);"),
        Kind.OPCODE: (WINDOW, "sink[0] = (int)(9.0 / (int)(size + 1));"),
        Kind.ADDRESS: (WINDOW, "eccgen_wipe((word *)sink, size);"),
        Kind.CALL: (WINDOW, "sink[0] = memcmp(k, p, sink[1]);"),
    }
    observation = compare_traces(planted(tmp_path, "portable64", *leaks.values()), CURVE)
    assert found(observation) == set().union(*(expected(site, kind) for kind, (site, _) in leaks.items()))


@needs_ifma
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_trace_finds_a_vector_branch(tmp_path, cc):
    leak = "if (vmask_if_equal(vand(windows, vbroadcast(7)), 0)) sink[0] = 1;"
    observation = compare_traces(planted(tmp_path, "ifma", (VECTOR_COMB, leak), cc=cc), CURVE)
    assert found(observation) == expected(VECTOR_COMB, Kind.BRANCH)


@needs_ifma
@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_the_trace_finds_the_other_vector_leaks(tmp_path, cc):
    leaks = [
        (Kind.ADDRESS, "", "vword v; VPIN(v, table[size].v[0]);"),
        (Kind.DIVISION, "div", "sink[0] = 1000 / (size + 1);"),
        (Kind.OPCODE, "gather", "vword v; VPIN(v, _mm512_i64gather_epi64(vbroadcast(size), table, 8));"),
        (Kind.OPCODE, "scatter", "_mm512_i64scatter_epi64((word *)sink, vbroadcast(size), sum.v[0], 8);"),
        (Kind.MASK, "{%k", "_mm512_mask_storeu_epi64((word *)sink, size, sum.v[0]); sink[9];"),
    ]
    harness = planted(tmp_path, "ifma", *((VECTOR_WINDOW, leak) for *_, leak in leaks), cc=cc)
    observation = compare_traces(harness, CURVE)
    assert found(observation) == set().union(*(expected(VECTOR_WINDOW, kind) for kind, *_ in leaks))
    for kind, text, _ in leaks:
        assert any(leak.reason == kind and text in leak.place for leak in observation.leaks), text


@needs_ifma
@pytest.mark.parametrize(
    ("name", "line", "leak"),
    [
        ("batch_lanes.h", "vbroadcast(half - 1));", "if (is_negative) sink[0] = 1;"),
        ("batch_jobs.h", "fe_invert(&product, &product);", "if (product.v[0] & 1) sink[0] = 1;"),
    ],
    ids=["lanes", "shared inversion"],
)
def test_the_trace_finds_a_leak_in_a_batch(tmp_path, name, line, leak):
    site = (
        name,
        line,
        {f"{call}_batch" for call in {"keypair", "public_key", "ecdh", *SIGNING} - {"ecdsa_sign_rfc6979"}},
    )
    assert found(compare_traces(planted(tmp_path, "ifma", (site, leak)), CURVE)) == expected(
        site, Kind.BRANCH
    )


@needs_ifma
def test_extreme_secrets_find_a_rare_branch(tmp_path):
    leak = "if (i == 0 && k->v[1] == 0) sink[0] = 1;"
    observation = compare_traces(planted(tmp_path, "ifma", (VECTOR_WINDOW, leak)), CURVE)
    with pytest.raises(
        EccgenError, match=r"a branch depends on a secret: `j.* in \w+, reached from ecdh, mul"
    ):
        observation.require_clean("ifma")


def test_only_valgrind_finds_a_leak_that_no_tried_secret_shows_and_neither_a_public_division(tmp_path):
    rare, public = "if (inverse.v[0] == 0x123456789) sink[0] = 1;", "sink[0] = bits / (i + 1);"
    harness = planted(tmp_path, "portable64", (NONCE, rare), (WINDOW, public))
    assert found(memcheck(harness, CURVE)) == expected(NONCE, Kind.BRANCH)
    assert not compare_traces(harness, CURVE).leaks


def test_declassifying_a_secret_does_not_pass(tmp_path):
    harness = planted(tmp_path, "portable64", (WINDOW, "eccgen_host_declassify(&size, sizeof size);"))
    with pytest.raises(EccgenError, match="runs of ecdh succeeded and declassified the same"):
        compare_traces(harness, CURVE)
