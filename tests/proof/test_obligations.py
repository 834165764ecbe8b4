"""Plans whose routines each satisfy their own contract, but not the one that the templates rely on."""

from collections import Counter
from dataclasses import replace

import pytest
from mutants import replace_item
from planned import all_routines, backend_of, plan_of, with_routine

from eccgen import DATA, EccgenError
from eccgen.curves.database import lookup
from eccgen.field import safegcd
from eccgen.field.arithmetic import Arithmetic
from eccgen.field.reduction import Montgomery
from eccgen.formulas import library
from eccgen.formulas.op3 import parse
from eccgen.ir.interval import Interval
from eccgen.ir.program import Instruction, Op, Routine
from eccgen.obligations import prove, prove_backend
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import Plan, build_plan

GOST = "id-tc26-gost-3410-2012-256-paramSetA"


def replace_format(port, **changes):
    return replace(port, format=replace(port.format, **changes))


def replace_top_limb(port, span):
    return replace_format(port, box=(*port.format.box[:-1], (span,)))


def swap_members(backend):
    """The formula reads q.Y for q.X, and the reverse. Its `spec` is untouched."""
    add = backend.routines["pt_add"]
    *p, x, y, z = add.inputs
    renamed = {x: y, y: x}
    calls = tuple(
        replace(call, sources=tuple(renamed.get(source, source) for source in call.sources))
        for call in add.body.calls
    )
    return with_routine(backend, "pt_add", inputs=(*p, y, x, z), body=replace(add.body, calls=calls))


def substitute_sub_for_add(backend):
    substitute = replace(backend.routines["fe_sub"], name="fe_add")
    return replace(backend, routines={**backend.routines, "fe_add": substitute})


def register_under_wrong_name(backend):
    return replace(backend, routines={**backend.routines, "fe_add": backend.routines["fe_sub"]})


def export_lazy_routine(backend):
    return replace(backend, routines={**backend.routines, backend.fe.add.name: backend.fe.add})


def add_uncovered_routine(backend):
    extra = replace(backend.routines["fe_sqr"], name="fe_cube")
    return replace(backend, routines={**backend.routines, "fe_cube": extra})


def add_uncovered_constant(backend):
    return replace(backend, constants={**backend.constants, "fe_two": backend.fe.constant("two", "3.", 3)})


def duplicate_name(backend):
    return with_routine(backend, "fe_mul", summary="The formulas call another fe_mul.")


def use_other_machine(backend):
    routine = backend_of(plan_of("P-256"), "portable32").routines["fe_gcd_load"]
    return replace(backend, routines={**backend.routines, "fe_gcd_load": routine})


def narrow_load(backend):
    (number,) = backend.routines["fe_load"].inputs
    box = ((Interval(0, 255),), *number.format.box[1:])
    return with_routine(backend, "fe_load", inputs=(replace_format(number, box=box),))


def drop_canonical_store(backend):
    (number,) = backend.routines["sc_store"].outputs
    return with_routine(backend, "sc_store", outputs=(replace_format(number, canonical=False),))


def narrow_store(backend):
    (element,) = backend.routines["fe_store"].inputs
    return with_routine(backend, "fe_store", inputs=(replace_top_limb(element, Interval(0, 0)),))


def transpose_matrix(backend):
    f, g, u, v, q, r = backend.routines["fe_gcd_update_de"].inputs
    return with_routine(backend, "fe_gcd_update_de", inputs=(f, g, u, q, v, r))


def swap_gcd_results(backend):
    update = backend.routines["fe_gcd_update_de"]
    body = replace(update.body, results=update.body.results[::-1])
    return with_routine(backend, update.name, body=body, spec=lambda *values: update.spec(*values)[::-1])


def make_gcd_update_inexact(backend):
    update = backend.routines["fe_gcd_update_fg"]
    divisor = pow(2, -update.inputs[0].format.radix, 3)
    outputs = tuple(replace_format(port, scale=divisor) for port in update.outputs)

    def spec(f, g, u, v, q, r):
        return [(u * f + v * g) * divisor, (q * f + r * g) * divisor]

    return with_routine(backend, update.name, modulus=3, outputs=outputs, spec=spec)


def reduce_gcd_by_tripled_modulus(backend):
    """The results are congruent and within their limb bounds, but grow by up to 3p in a round."""
    gcd, p = backend.inversions["fe"], backend.fe.modulus
    arithmetic = Arithmetic(backend.machine, Montgomery(3 * p, gcd.radix, gcd.limbs))
    update = safegcd._update(gcd.update_de.name, arithmetic, gcd.update_de.inputs[0].format, exact=False)
    return with_routine(backend, update.name, body=update.body, outputs=update.outputs)


def change_spec_after_first_call(backend):
    """`fe_add` subtracts. Its `spec` says so on the first call, for the proof, and says "add" afterwards."""
    specs = iter([backend.routines["fe_sub"].spec])
    substitute = replace(
        backend.routines["fe_sub"],
        name="fe_add",
        spec=lambda a, b: next(specs, backend.routines["fe_add"].spec)(a, b),
    )
    return replace(backend, routines={**backend.routines, "fe_add": substitute})


def narrow_gcd_state(backend):
    (state,) = backend.routines["sc_gcd_store"].inputs
    return with_routine(backend, "sc_gcd_store", inputs=(replace_top_limb(state, Interval(0, 1)),))


def triple_gcd_modulus(backend):
    constant, radix = backend.constants["fe_gcd_modulus"], backend.inversions["fe"].radix
    limbs = tuple(((3 * backend.fe.modulus >> radix * i) % 2**radix,) for i in range(len(constant.limbs)))
    return replace(backend, constants={**backend.constants, constant.name: replace(constant, limbs=limbs)})


def drop_round(backend):
    gcd = backend.inversions["sc"]
    return replace(backend, inversions={**backend.inversions, "sc": replace(gcd, rounds=gcd.rounds - 1)})


def rotate_store(backend):
    """`pk_store` returns its lanes in another order, and its layout declares that order."""
    store = backend.routines["pk_store"]
    (port,), (limbs,), code = store.outputs, store.body.results, store.body.instructions
    lanes = (2, 3, 4, 5, 6, 7, 0, 1)
    body = replace(
        store.body,
        instructions=(*code, *(Instruction(Op.PERMUTE, (limb,), lanes=lanes) for limb in limbs)),
        results=(tuple(range(len(code), len(code) + len(limbs))),),
    )
    layout = tuple(port.format.layout[lane] for lane in lanes)
    return with_routine(backend, "pk_store", body=body, outputs=(replace_format(port, layout=layout),))


def widen_one_ladder_lane(backend):
    """Every routine has the same state, but one lane's top limb may be a little larger than its partner's."""
    routines = dict(backend.routines)
    box = routines["pk_ladder_step"].inputs[0].format.box
    top = box[-1] * (8 // len(box[-1]))
    box = (*box[:-1], replace_item(top, 0, top[0] + Interval(0, 1)))

    def widen_ports(ports):
        return tuple(replace_format(p, box=box) if p.format.type_name == "pk_ladder" else p for p in ports)

    for name in ("pk_ladder_load", "pk_ladder_step", "pk_ladder_store"):
        routine = routines[name]
        routines[name] = replace(
            routine, inputs=widen_ports(routine.inputs), outputs=widen_ports(routine.outputs)
        )
    return replace(backend, routines=routines)


def drop_entry_negation(backend):
    return replace(backend, comb=replace(backend.comb, negation=tuple((m, 1) for m in backend.comb.members)))


FAULTS = [
    ("portable64", swap_members, "pt_add: prototype: expected"),
    ("portable64", substitute_sub_for_add, "fe_add: specification: expected x1 . x2, got x1 - x2"),
    (
        "portable64",
        register_under_wrong_name,
        "fe_add is missing: expected a routine of that name, got fe_sub",
    ),
    ("portable64", export_lazy_routine, "does not take every fe"),
    ("portable64", add_uncovered_routine, "no obligation covers fe_cube"),
    ("portable64", add_uncovered_constant, "no obligation covers fe_two"),
    ("portable64", duplicate_name, "two things are called fe_mul"),
    ("portable64", use_other_machine, "fe_gcd_load: machine: expected .*portable64.*, got .*portable32"),
    ("portable32", narrow_load, "fe_load does not take every reduced number: limb 0"),
    ("portable32", drop_canonical_store, "sc_store: result: expected a canonical format"),
    ("portable32", narrow_store, "fe_store does not take every fe"),
    ("portable64", transpose_matrix, "fe_gcd_update_de: prototype"),
    ("portable64", swap_gcd_results, "fe_gcd_update_de: specification: coordinate 0"),
    ("portable64", make_gcd_update_inexact, "fe_gcd_update_fg is not exact"),
    ("portable64", reduce_gcd_by_tripled_modulus, "fe_gcd_update_de: growth of d: expected at most 0x7f+ed,"),
    ("portable32", reduce_gcd_by_tripled_modulus, "fe_gcd_update_de: growth of d: expected at most 0x7f+ed,"),
    ("portable64", change_spec_after_first_call, "fe_add: specification: expected x1 . x2, got x1 - x2"),
    ("portable64", narrow_gcd_state, "sc_gcd_store does not take every sc_gcd: limb 4"),
    ("portable64", triple_gcd_modulus, "fe_gcd_modulus: expected 0x7f+ed, got 0x17f+c7"),
    ("portable32", drop_round, "sc_gcd: divstep count: expected at least 583, got 570"),
    ("ifma", rotate_store, "pk_store: layout: expected"),
    ("ifma", widen_one_ladder_lane, "pk_ladder_step: state with swapped halves: limb 4, lane 4"),
    ("ifma", drop_entry_negation, "negation of a table entry: coordinate 0"),
]


@pytest.mark.parametrize(
    ("backend", "fault", "message"), FAULTS, ids=[fault.__name__ for _, fault, _ in FAULTS]
)
def test_a_fault_between_routines_is_rejected(backend, fault, message):
    plan = plan_of("Curve25519")
    with pytest.raises(EccgenError, match=message):
        prove_backend(plan, fault(backend_of(plan, backend)))


@pytest.mark.parametrize(
    ("name", "wrong", "message"),
    [
        ("x_limits", lambda curve: (curve.p,), "num_x_limits: last limit"),
        ("x_limits", lambda curve: (curve.p, curve.p - curve.order + 1), "num_x_limits: expected"),
        ("number_bits", lambda curve: 192, "does not take every reduced number"),
    ],
)
def test_wrong_numbers_are_rejected(name, wrong, message, monkeypatch):
    plan = plan_of("P-256")
    monkeypatch.setattr(Plan, name, wrong(plan.curve))
    with pytest.raises(EccgenError, match=message):
        prove(plan)


@pytest.mark.parametrize(
    ("beta_power", "lambda_power", "beta_offset", "message"),
    [
        (1, 1, 1, r"fe_beta\^3: expected 1"),
        (2, 1, 0, "sc_lambda.G: coordinate"),
        (1, 2, 0, "sc_lambda.G: coordinate"),
    ],
    ids=["no cube root", "the other beta", "the other lambda"],
)
def test_a_wrong_endomorphism_is_rejected(beta_power, lambda_power, beta_offset, message):
    plan = plan_of("secp256k1")
    backend, expected = backend_of(plan, "portable64"), plan.model.endomorphism
    wrong = replace(
        expected, beta=expected.beta**beta_power + beta_offset, eigenvalue=expected.eigenvalue**lambda_power
    )
    constants = {constant.name: constant for constant in wrong.constants(backend.fe, backend.sc)}
    with pytest.raises(EccgenError, match=message):
        prove_backend(plan, replace(backend, constants={**backend.constants, **constants}))


def add_point_of_order_2(curve):
    x, y = curve.generator
    return replace(curve, generator=(-x % curve.p, -y % curve.p))


@pytest.mark.parametrize(
    ("name", "corrupt", "message"),
    [
        ("P-256", lambda curve: replace(curve, order=curve.order + 2), r"\[q\]G for q = 0xffffffff0"),
        ("Ed25519", add_point_of_order_2, r"\[q\]G .* expected a nonzero multiple of \(0, 1, 0\)"),
        ("P-256", lambda curve: replace(curve, generator=(1, 1)), "curve equation at the base point"),
    ],
    ids=["wrong order", "order 2q", "not on the curve"],
)
def test_a_wrong_base_point_is_rejected(name, corrupt, message):
    plan = build_plan(corrupt(lookup(name)), Options(cpu_backends=False, table_bytes=1024))
    with pytest.raises(EccgenError, match=message):
        prove(plan)


@pytest.mark.parametrize("name", ["secp256k1", "Curve25519"])
def test_no_spec_is_called_twice(name, monkeypatch):
    plan, read_counts = build_plan(lookup(name), Options(table_bytes=1024)), Counter()
    backends = plan.backends  # Lowering calls `spec` too, so it has to finish first.

    def get_spec(routine):
        read_counts[routine] += 1
        return vars(routine)["spec"]

    def set_spec(routine, spec):
        vars(routine)["spec"] = spec

    monkeypatch.setattr(Routine, "spec", property(get_spec, set_spec), raising=False)
    prove(plan)
    assert {read_counts[routine] for backend in backends for routine in all_routines(backend)} == {1}


def assert_rejected_with_lines(curve, path, lines, message, monkeypatch):
    """The lines go at the end of a formula, so the routines built from it keep their own contracts."""
    load, text = library.load, (DATA / "op3" / f"{path}.op3").read_text() + "\n".join(lines)
    monkeypatch.setattr(library, "load", lambda asked: parse(text, asked) if asked == path else load(asked))
    with pytest.raises(EccgenError, match=message):
        prove(build_plan(curve, Options(cpu_backends=False, table_bytes=1024)))


@pytest.mark.parametrize(
    ("name", "formula", "line"),
    [
        ("secp256k1", "chain-dbl-a0", "Y3 = -Y3"),
        ("P-256", "chain-dbl-a-3", "X3 = X3+Z3"),
        ("brainpoolP256r1", "to-chain", "Y3 = Y3*Z1"),
        ("P-256", "from-chain", "Z3 = ZZ"),
    ],
)
def test_a_wrong_jacobian_doubling_is_rejected(name, formula, line, monkeypatch):
    message = "jacobian_double: .*Jacobian .*: coordinate .: expected"
    assert_rejected_with_lines(lookup(name), f"weierstrass/{formula}", [line], message, monkeypatch)


@pytest.mark.parametrize(
    ("name", "path", "outputs", "factor", "message"),
    [
        (
            GOST,
            "edwards/from-wire",
            "X3 Y3 Z3 T3",
            "x-{x}",
            "expected nonzero at every point, got 0 at x = 0x",
        ),
        (GOST, "edwards/to-wire", "X3 Y3 Z3", "Y1+Z1+X1", "expected nonzero at every point, got 0 at x = 0x"),
        (GOST, "edwards/to-wire", "X3 Y3 Z3", "Z1+1", "is not homogeneous"),
        ("Curve25519", "edwards/to-montgomery", "X3 Z3", "Y1", "not in lowest terms"),
        ("Ed25519", "edwards/x-squared", "u v", "y", "not in lowest terms"),
    ],
)
def test_a_map_with_a_common_factor_is_rejected(name, path, outputs, factor, message, monkeypatch):
    """It is still the right map wherever the factor is not 0."""
    curve = lookup(name)
    lines = [f"common = {factor.format(x=curve.wire_generator[0])}"]
    lines += [f"{output} = {output}*common" for output in outputs.split()]
    assert_rejected_with_lines(curve, path, lines, message, monkeypatch)
