"""The textbook oracle against published vectors."""

import hashlib
import json

import pytest
from public_data import shared

from eccgen.api.outcome import ACCEPTED
from eccgen.curves.database import lookup
from eccgen.kat import cavp
from eccgen.schemes.oracle import build_oracle

unhex = bytes.fromhex


def published(name):
    return json.loads(shared(f"vectors/{name}.json").read_text())["vectors"]


def scalar(oracle, vector, *keys):
    return oracle.encode.scalar(*(int(vector[key], 16) for key in keys))


def point(oracle, vector, key):
    return oracle.encode.point((int(vector[f"{key}x"], 16), int(vector[f"{key}y"], 16)))


def with_oracles(name):
    return [(build_oracle(lookup(v["curve"])), v) for v in published(name) if v["curve"] != "explicit"]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("KeyPair.rsp", 40),
        ("PKV.rsp", 45),
        ("SigGen.txt", 550),
        ("SigVer.rsp", 275),
        ("KAS_ECC_CDH_PrimitiveTest.txt", 190),
    ],
)
def test_cavp(name, count):
    cases = cavp.read(shared(f"vectors/cavp/{name}")).cases
    assert sum(map(len, cases.values())) == count
    for curve, of_curve in cases.items():
        oracle = build_oracle(curve)
        assert [c for c in of_curve if oracle.compute_expected(c.operation, *c.arguments) != c.expected] == []


def test_rfc6979():
    for oracle, v in with_oracles("rfc6979_ecdsa"):
        name = v["hash"].lower().replace("-", "")
        digest = hashlib.new(name, unhex(v["msg"])).digest()
        assert oracle.ecdsa_sign_rfc6979(scalar(oracle, v, "d"), digest, name) == scalar(oracle, v, "r", "s")


def test_gost():
    for oracle, v in with_oracles("gost_sign"):
        signed = oracle.gost_sign_with_nonce(
            scalar(oracle, v, "d"), unhex(v["e"])[::-1], scalar(oracle, v, "k")
        )
        assert signed == scalar(oracle, v, "r", "s")
    for oracle, v in with_oracles("gost_verify"):
        rs, pub = scalar(oracle, v, "r", "s"), point(oracle, v, "q")
        assert oracle.gost_verify(rs, pub, unhex(v["digest"])) == ACCEPTED
    for oracle, v in with_oracles("gost_vko"):
        agreed = oracle.gost_vko(scalar(oracle, v, "da"), point(oracle, v, "qb"), unhex(v["ukm"]))
        assert agreed == point(oracle, v, "k")


def test_sm2():
    ((oracle, v),) = with_oracles("sm2_sign")
    pub, rs = point(oracle, v, "q"), scalar(oracle, v, "r", "s")
    digest = oracle.sm2_digest(pub, unhex(v["id"]), unhex(v["msg"]))
    assert digest.hex() == v["e"]
    assert oracle.sm2_sign_with_nonce(scalar(oracle, v, "d"), digest, scalar(oracle, v, "k")) == rs
    assert oracle.sm2_verify(rs, pub, digest) == ACCEPTED


def test_rfc7748():
    singles = [v for v in published("rfc7748_xdh") if v["kind"] == "single"]
    assert len(singles) == 4
    for v in singles:
        oracle = build_oracle(lookup(v["function"].replace("X", "Curve")))
        assert oracle.xdh(unhex(v["scalar"]), unhex(v["u"])).hex() == v["output"]


def test_rfc8032():
    for v in published("rfc8032_eddsa"):
        name = v["algorithm"].removesuffix("ph").removesuffix("ctx")
        oracle = build_oracle(lookup(name))
        framed = unhex(v["msg"]), v["algorithm"].removeprefix(name) or "pure", unhex(v["context"])
        assert oracle.eddsa_public_key(unhex(v["secret"])).hex() == v["public"]
        assert oracle.eddsa_sign(unhex(v["secret"]), *framed).hex() == v["signature"]
        assert oracle.eddsa_verify(unhex(v["signature"]), unhex(v["public"]), *framed) == ACCEPTED
