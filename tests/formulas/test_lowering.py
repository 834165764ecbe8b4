"""A lowered formula, run by the interpreter, computes what the formula says."""

import random
from functools import cache

import pytest

from eccgen import DATA, EccgenError
from eccgen.backends.ifma import IFMA
from eccgen.backends.portable import PORTABLE32, PORTABLE64
from eccgen.field.interface import Numbers
from eccgen.field.native import native_field
from eccgen.formulas import library
from eccgen.formulas.calls import lower_to_calls
from eccgen.formulas.op3 import parse
from eccgen.formulas.packed.group import packed_group
from eccgen.formulas.packed.ladder import packed_ladder
from eccgen.ir.interpreter import as_signed, run
from eccgen.ir.program import Port

P = 0xE95E4A5F737059DC60DFC7AD95B3D8139515620F  # Of no special form, and short for speed.
LARGE, OTHER = pow(3, 200, P), pow(5, 200, P)
SHAPES = {"weierstrass": ("XYZ", (0, 1, 0), "Y"), "edwards": ("XYZT", (0, 1, 1, 0), "XT")}
CONSTANTS = {
    "weierstrass": [{"a": a % P, "b": b} for a, b in [(-3, OTHER), (0, 7), (2, OTHER), (LARGE, OTHER)]],
    "edwards": [{"e": e % P, "d": d} for e, d in [(-1, OTHER), (1, P - 39081), (LARGE, OTHER)]],
    "montgomery": [{"a": 486662}, {"a": LARGE}],
}


@cache
def field(machine):
    return native_field("fe", P, Numbers(machine, 168))


def encode(fe, lanes):
    return list(zip(*map(fe.encode, lanes), strict=True))


def decode(fe, element):
    format, bits = fe.stored, fe.machine.word_bits
    lanes = zip(*element, strict=True)
    return [
        sum(as_signed(v, bits) << (format.radix * i) for i, v in enumerate(lane)) * format.scale % P
        for lane in lanes
    ]


def in_pairs(values):
    return [values[min(lane // 2, len(values) - 1)] for lane in range(8)]


def evaluate(formula, constants, coordinates, *points):
    extended = (formula.extend(dict(zip(coordinates, point, strict=True)), constants, P) for point in points)
    inputs = {f"{name}{i}": value for i, point in enumerate(extended, 1) for name, value in point.items()}
    return [formula.run(inputs, constants, P)[f"{name}3"] for name in coordinates]


def check_calls(formula, constants, machine):
    fe, rng = field(machine), random.Random(1)
    inputs = sorted(formula.inputs - formula.parameters(constants, P).keys())
    outputs = [name for name in formula.writes if name[0] in "XYZT" and name[1:] in ("3", "4", "5")]
    ports = (
        {name: Port(kind, fe.stored, name) for name in names}
        for kind, names in (("r", outputs), ("p", inputs))
    )
    routine = lower_to_calls(fe, "f", "", formula, constants, *ports)
    for values in ([rng.randrange(P) for _ in inputs], [P - 1] * len(inputs)):
        expected = formula.run(dict(zip(inputs, values, strict=True)), constants, P)
        results = run(routine, [encode(fe, [value]) for value in values])
        assert [decode(fe, result)[0] for result in results] == [expected[name] for name in outputs]


def check_lanes(doubling, addition, constants, model):
    fe, rng, (coordinates, _, negated) = field(IFMA), random.Random(2), SHAPES[model]
    group = packed_group(fe, doubling, addition, constants, *SHAPES[model])
    first, second = ([rng.randrange(P) for _ in coordinates] for _ in range(2))
    p, q = (run(group.load, [encode(fe, in_pairs(point))])[0] for point in (first, second))
    (entry,) = run(group.prepare, [q])

    def stored(state):
        return decode(fe, run(group.store, [state])[0])

    (total,) = run(group.add, [p, run(group.negate, [entry])[0]])
    opposite = [
        -value % P if name in negated else value for name, value in zip(coordinates, second, strict=True)
    ]
    assert stored(total) == in_pairs(evaluate(addition, constants, coordinates, first, opposite))
    assert stored(run(group.double, [p])[0]) == in_pairs(evaluate(doubling, constants, coordinates, first))


@pytest.mark.parametrize("model", CONSTANTS)
@pytest.mark.parametrize("machine", [PORTABLE32, PORTABLE64], ids=lambda machine: machine.name)
def test_calls(model, machine):
    formulas = [library.load(f"{model}/{path.stem}") for path in sorted((DATA / "op3" / model).glob("*.op3"))]
    for formula in (formula for formula in formulas if formula.coords):
        fitting = [constants for constants in CONSTANTS[model] if not formula.unmet(constants, P)]
        assert fitting
        for constants in fitting:
            check_calls(formula, constants, machine)


@pytest.mark.parametrize("prefix", ["lanes-", ""], ids=["lane forms", "plain forms"])
@pytest.mark.parametrize(("model", "index"), [(m, i) for m in SHAPES for i in range(len(CONSTANTS[m]))])
def test_lanes(model, index, prefix):
    constants = CONSTANTS[model][index]
    check_lanes(
        *(library.choose(model, prefix + role, constants, P) for role in ("dbl", "add")), constants, model
    )


@pytest.mark.parametrize("constants", CONSTANTS["montgomery"], ids=["small", "large"])
def test_the_ladder_in_lanes(constants):
    fe, formula, rng = field(IFMA), library.load("montgomery/ladder-general"), random.Random(3)
    ladder = packed_ladder(fe, formula, constants)
    inputs = {name: rng.randrange(P) for name in ("X2", "Z2", "X3", "Z3", "X1")}
    *points, u = inputs.values()
    difference = encode(fe, [u] * 8)
    state = run(ladder.step, [*run(ladder.load, [encode(fe, in_pairs(points)), difference]), difference])
    expected = formula.run(inputs, constants, P)
    assert decode(fe, run(ladder.store, state)[0]) == in_pairs(
        [expected[n] for n in ("X4", "Z4", "X5", "Z5")]
    )


@pytest.mark.parametrize(
    "text",
    [
        "t = X1-X1\nX3 = X1*X2+t*Y2",
        "X3 = (X1+1)*(1-X2)-X1/2",
        "X3 = X1*X2\nY3 = X3",
        "X3 = 1000*(X1*X2)+1000*(Y1*Y2)",
        "X3 = " + "+".join(f"X1*(X2+{k}*Z2)" for k in range(1, 11)),  # More combinations than lanes.
        "X3 = X1*(X2+Y2)",  # No lane holds it for -P2.
    ],
)
def test_unusual_statements(text):
    formula, constants = parse(f"Y3 = Y1*Y2\nZ3 = Z1*Z2\n{text}", "f"), CONSTANTS["weierstrass"][0]
    check_calls(formula, constants, PORTABLE64)
    check_lanes(library.load("weierstrass/dbl-a-3"), formula, constants, "weierstrass")


def test_a_result_whose_bounds_grow_with_each_step_is_refused():
    formula = parse("X3 = X2+X1*Y2\nY3 = Y1*Y2\nZ3 = Z1*Z2", "f")
    with pytest.raises(EccgenError, match="outgrows"):
        check_lanes(library.load("weierstrass/dbl-a-3"), formula, CONSTANTS["weierstrass"][0], "weierstrass")
