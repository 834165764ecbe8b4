"""CAVP and JSON files, clean, as people save them, and malformed."""

import json
import re
from dataclasses import replace

import pytest

from eccgen import EccgenError
from eccgen.api.outcome import ACCEPTED, Failure
from eccgen.curves.database import lookup
from eccgen.curves.model import Curve, Weierstrass
from eccgen.kat import cavp, collect, json_format
from eccgen.kat.cases import generate_vectors
from eccgen.kat.model import Case, VectorSet

P192 = lookup("P-192")
GX, GY = P192.generator
PKV = f"""\
#  "PKV" information

[P-192]

Qx = {GX:x}
Qy = {GY:x}
Result = P (0 )

Qx = {GX + P192.p:x}
Qy = {GY:x}
Result = F (1 - Q_x or Q_y out of range)

[K-163]

Qx = 1
Qy = 2
Result = F (2 - Point not on curve)
"""
SIGNATURE = f"[P-192,SHA-1]\nMsg = 00\nQx = {GX:x}\nQy = {GY:x}\nR = 1\nS = 2\nResult = F (3 - S changed)\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return tmp_path / "file"

    return save


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PKV, "utf-8"),
        (PKV.replace("\n", "\r\n"), "utf-8-sig"),
        (PKV.replace("\n", "\r"), "utf-16"),
        (PKV.replace("information", "\N{COPYRIGHT SIGN}"), "cp1252"),
        (PKV.replace("\n\n", "\n").replace(" = ", "="), "utf-8"),
        (PKV.replace("\n", " \n\n\t").upper(), "utf-8"),
        (PKV.replace(f"{GX:x}", f"0x{GX:X}").replace(f"{GY:x}", GY.to_bytes(24).hex(" ", 4)), "utf-8"),
        (PKV.replace(f"{GX:x}", GX.to_bytes(24).hex(":")), "utf-8"),
    ],
)
def test_cavp_as_people_save_it(saved, text, encoding):
    collection = cavp.read(saved(text, encoding))
    assert collection.binary_sections == 1
    first, second = collection.cases[P192]
    assert first.arguments == (bytes.fromhex(f"04{GX:048x}{GY:048x}"),)
    assert (first.expected, second.expected) == (ACCEPTED, Failure.BAD_POINT)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PKV.replace("Qx = ", "Qx = g", 1), "line 5: Qx is 'g188"),
        (PKV.replace("Qy =", "Qy", 1), "line 6: 'Qy 7192"),
        (PKV.replace("Qy", "Qz", 1), "line 6: 'Qz' is not a field"),
        (PKV.replace("P (0 )", "Maybe"), "line 7: Result is 'Maybe', which is not P or F"),
        (PKV.replace("Result = P (0 )", ""), "line 5: the record that starts here has the fields Qx Qy, and"),
        (PKV.replace("[P-192]", ""), "line 5: Qx comes before any section"),
        (PKV.replace("[P-192]", "[P-193]"), "line 3: unknown curve 'P-193'"),
        (PKV.replace("[P-192]", "[P-192"), "line 3: '[P-192' is neither"),
        (SIGNATURE.replace("SHA-1", "MD5"), "line 1: 'MD5' is not one of"),
        (SIGNATURE.replace(",SHA-1", ""), "line 2: the section names no hash"),
        (SIGNATURE.replace("Msg = 00", "Msg = 000"), "line 2: Msg is '000', which is not whole bytes"),
        (SIGNATURE.replace("R = 1", "R = " + "1" * 49), "line 2: R is too long"),
        (SIGNATURE + SIGNATURE.partition("Result")[0], "line 9: the record that starts here"),
        ("# nothing\n", "holds no CAVP records"),
    ],
)
def test_malformed_cavp(saved, text, message):
    with pytest.raises(EccgenError, match=re.escape(message)):
        cavp.read(saved(text))


def test_a_damaged_cavp_value_is_not_passed_on(saved):
    collection = cavp.read(saved(PKV.replace(f"{GY:x}", f"{GY:x}"[:-1], 1)))
    with pytest.raises(
        EccgenError, match="line 5: the file expects success, but the answer on secp192r1 is bad_point"
    ):
        collect.published(P192, [collection])


@pytest.mark.parametrize("name", ["Ed25519", "Curve448", "SM2"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_round_trip(saved, name, encoding):
    original = generate_vectors(lookup(name), 7, thorough=False)
    assert json_format.read(saved(json_format.dumps(original).replace("\n", "\r\n"), encoding)) == original


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"operation": "xdh"}, "case 1: operation: 'xdh' is not one of"),
        ({"priv": "00"}, 'case 1: "priv" has 1 bytes, and must have 24'),
        ({"priv": "0g"}, "case 1: priv: '0g' is not whole bytes"),
        ({"output": None}, 'case 1: "output" is missing'),
        ({"failure": "bad_key"}, 'case 1: it has both "output" and "failure"'),
    ],
)
def test_malformed_json_case(saved, change, message):
    document = json.loads(json_format.dumps(generate_vectors(P192, thorough=False)))
    document["cases"][0] |= change
    with pytest.raises(EccgenError, match=re.escape(message)):
        json_format.read(saved(json.dumps(document)))


def test_a_file_cannot_give_a_curve_a_scheme_that_it_cannot_have(saved):
    document = json.loads(json_format.dumps(generate_vectors(P192, thorough=False)))
    document["curve"]["schemes"] = ["xdh"]
    with pytest.raises(EccgenError, match="does not have the scheme xdh"):
        collect.stored(P192, [json_format.read(saved(json.dumps(document)))])


def test_json_as_people_edit_it(saved):
    original = generate_vectors(P192, thorough=False)
    document = json.loads(json_format.dumps(original))
    for case in document["cases"]:
        if "output" in case:
            case["Output"] = bytes.fromhex(case.pop("output")).hex(":").upper()
    assert json_format.read(saved(json.dumps(document))) == original


def test_no_stored_set_is_left_out():
    first, second = (generate_vectors(P192, seed, thorough=False) for seed in (1, 2))
    assert collect.stored(P192, [first, second]).cases == first.cases + second.cases


def test_a_stored_case_that_no_nonce_can_sign_is_refused():
    # The points of order 5 have x = 0 or 2. The first gives r = 0, and the second s = 0.
    curve = Curve("tiny", Weierstrass(7, 1, 1), (0, 6), 5, 1)
    case = Case("ecdsa_sign_rfc6979", "", (b"\1", bytes([3 << 5]), "sha256"), bytes(2))
    with pytest.raises(EccgenError, match="no nonce signs"):
        collect.stored(curve, [VectorSet(curve, "textbook", 0, (case,))])


def test_a_blank_oracle_is_a_missing_one(saved):
    with pytest.raises(EccgenError, match='"oracle" is missing'):
        json_format.read(
            saved(json_format.dumps(replace(generate_vectors(P192, thorough=False), oracle=" \n")))
        )


def test_a_later_json_version_is_refused(saved):
    with pytest.raises(EccgenError, match="the only version"):
        json_format.read(saved('{"eccgen_vectors": 2}'))
