"""Sound files of each kind, made from what eccgen ships or computes."""

import hashlib
import json
from dataclasses import replace

from asn1crypto import core, pem
from toy import toy_curve

from eccgen import DATA
from eccgen.curves.database import lookup
from eccgen.curves.model import Montgomery, TwistedEdwards, Weierstrass
from eccgen.curves.native import to_entry
from eccgen.kat import json_format
from eccgen.kat.cases import generate_vectors
from eccgen.kat.export import der
from eccgen.schemes.oracle import build_oracle

P192 = lookup("P-192")


def op3():
    description = (
        b"source 2007\ncoords jacobian-3\nparameter i\nassume i^2 = -1\nassume Z1 = 1\nX3 = 1/(i-X1)\n"
    )
    return [description, *(path.read_bytes() for path in sorted((DATA / "op3").glob("*/*.op3")))]


def std_entry(curve, form="Weierstrass", **params):
    def elements(**numbers):
        return {key: {"raw": hex(value)} for key, value in numbers.items()}

    return {
        "name": curve.name,
        "desc": "Two\nlines",
        "oid": "",
        "field": {"type": "Prime", "p": hex(curve.p), "bits": curve.p.bit_length()},
        "form": form,
        "params": elements(**params or {"a": curve.equation.a, "b": curve.equation.b}),
        "generator": elements(x=curve.generator[0], y=curve.generator[1]),
        "order": hex(curve.order),
        "cofactor": hex(curve.cofactor),
    }


def curves():
    small = toy_curve(Weierstrass, bits=4), toy_curve(Weierstrass, "large", bits=11)
    edwards, montgomery = toy_curve(TwistedEdwards, 4, e=1), toy_curve(Montgomery, 4)
    documents = [
        *map(to_entry, (*small, edwards, montgomery, P192, lookup("Ed25519"))),
        {"format": 1, "curves": [to_entry(edwards), to_entry(montgomery)]},
        std_entry(small[0]) | {"oid": "1.2.3", "aliases": ["other/toy"]},
        std_entry(montgomery, "Montgomery"),
        std_entry(edwards, "TwistedEdwards", a=1, d=edwards.equation.d),
        {"curves": [std_entry(edwards, "Edwards", c=1, d=edwards.equation.d)]},
    ]
    encodings = [der.oid(P192.oids[0])]
    for curve in (*small, P192):
        domain = core.Sequence.load(der.ec_algorithm(curve))[1]
        encodings.append(domain.dump())
        compressed = der.octets(build_oracle(curve).encode.compressed(curve.generator))
        encodings.append(der.sequence(*(domain[i].dump() for i in range(3)), compressed, domain[4].dump()))
    armored = [pem.armor("EC PARAMETERS", encoding) for encoding in encodings]
    return [*(json.dumps(document, indent=1).encode() for document in documents), *encodings, *armored]


def cavp():
    oracle, d, k, message = build_oracle(P192), 0xABCDEF, 0x1234, b"\x01\xfe"
    rs = oracle.sign(oracle.ecdsa, oracle.encode.scalar(d), hashlib.sha256(message).digest(), k).hex()
    (x, y), (u, v), z = oracle.multiply_base(d), oracle.multiply_base(k), oracle.multiply_base(d * k)[0]
    key, signature = f"Qx = {x:048x}\nQy = {y:048x}\n", f"R = {rs[:48]}\nS = {rs[48:]}\n"
    signed = f"[P-192,SHA-256]\n\nMsg = {message.hex()}\n"
    texts = [
        f"[P-192]\n\n[B.4.2 Key Pair Generation by Testing Candidates]\nN = 1\n\nd = {d:x}\n{key}",
        f"[P-192]\n\n{key}Result = P (0 )\n\nQx = 1\nQy = 2\nResult = F\n\n[K-163]\n\n{key}Result = F\n",
        f"{signed}{key}{signature}Result = P (0 )\n\nMsg = 00\n{key}{signature}Result = F (1 - changed)\n",
        f"{signed}d = {d:x}\n{key}k = {k:x}\n{signature}",
        f"[P-192]\n\nCOUNT = 0\nQCAVSx = {u:x}\nQCAVSy = {v:x}\ndIUT = {d:x}\n"
        f"{key.replace('Q', 'QIUT')}ZIUT = {z:x}\n",
    ]
    return [f"# Made by eccgen's oracle\n\n{text}".encode() for text in texts]


def vector_curves():
    gost = lookup("id-tc26-gost-3410-2012-256-paramSetA")
    toy = replace(toy_curve(Weierstrass, 2), schemes=("gost", "sm2"))
    return toy, gost, lookup("Curve25519"), lookup("Ed25519")


def vector_files():
    """One for each curve and operation."""
    files = []
    for curve in vector_curves():
        whole = generate_vectors(curve, thorough=False)
        firsts = {case.operation: case for case in reversed(whole.cases)}
        files += [json_format.dumps(replace(whole, cases=(case,))).encode() for case in firsts.values()]
    return files
