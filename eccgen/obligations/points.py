"""Obligations of points: each routine computes the group law, and the comb table has the right entries."""

from functools import partial

from flint import fmpz

from eccgen.obligations.group import GroupObligationSet, build_paired_layout
from eccgen.proof import check_congruent, check_equal, law, make_error
from eccgen.proof.formats import evaluate_constant
from eccgen.proof.jacobian import prove_doubling_chain, prove_incomplete_addition
from eccgen.proof.law import X1, Y1, Z1
from eccgen.proof.specification import get_specification

MAX_COMB_WIDTH = 8  # The templates read a window as a byte.


def check_formulas(obligations: GroupObligationSet) -> None:
    group, backend, p = obligations.group, obligations.backend, obligations.p
    prefix, check_law = backend.machine.prefix, obligations.check_group_law
    pt, affine = (f"{prefix}pt", obligations.coordinates), (f"{prefix}affine", backend.comb.members)
    has_fallback = obligations.plan.model.has_exceptions and not prefix
    if has_fallback and isinstance(group, law.Weierstrass):
        check_law("pt_add_chord", [pt] * 3, group.prove_incomplete_addition)
    check_law("pt_add_odd" if has_fallback else f"{prefix}pt_add", [pt] * 3, group.prove_addition)
    check_law(f"{prefix}pt_double", [pt] * 2, group.prove_doubling)
    if (name := f"{prefix}jacobian_double") in backend.routines and isinstance(group, law.Weierstrass):
        jacobian = f"{prefix}jacobian", "XYZ"
        steps = ("from_pt", jacobian, pt), ("double", jacobian, jacobian), ("to_pt", pt, jacobian)
        maps = [obligations.get_map(f"{prefix}jacobian_{suffix}", p, *types) for suffix, *types in steps]
        with obligations.record(name, "laws"):
            prove_doubling_chain(group, 1 if backend.machine.is_vector else 2, *maps)
    if (name := f"{prefix}pt_double_xyz") in backend.routines:
        double = obligations.get_map(name, p, *[(f"{prefix}pt", "XYZ")] * 2)
        point = group.make_point(X1, Y1, Z1)
        with obligations.record(name, "laws"):
            group.check_multiple(double(*point[:3]), group.add(point, point)[:3], "complete group law")
    compute_entry, prove_mixed = obligations.compute_entry, group.prove_mixed_addition
    check_law(f"{prefix}pt_add_affine", [pt, pt, affine], prove_mixed, lambda a, b: [*a, *compute_entry(b)])
    check_law(f"{prefix}pt_from_affine", [pt, affine], group.prove_from_affine, compute_entry)
    _check_entry_negation(obligations)


def _check_entry_negation(obligations: GroupObligationSet) -> None:
    comb, point = obligations.backend.comb, obligations.group.make_point(X1, Y1)
    if any(sign not in (1, -1) for _, sign in comb.negation):
        raise make_error("negation of a table entry", "signs of 1 or -1", comb.negation)
    entry = dict(zip(comb.members, obligations.compute_entry(point), strict=True))
    actual = [entry[member] * sign for member, sign in comb.negation]
    expected = obligations.compute_entry(obligations.negate(point))
    check_congruent(actual, expected, obligations.p, "negation of a table entry")


def check_batch_formulas(obligations: GroupObligationSet) -> None:
    group, order, window = obligations.group, obligations.curve.order, obligations.plan.window
    if "vjacobian_add" in obligations.backend.routines and isinstance(group, law.Weierstrass):
        if order <= 1 << window:  # Otherwise two multiples in a window's table may be equal.
            raise make_error("vjacobian_add: order of the base point", f"more than 2^{window}", order)
        entry = obligations.compute_entry(group.make_point(X1, Y1))
        check_equal(entry, [X1, Y1], "vjacobian_add_affine: table entry")
        jacobian, affine = ("vjacobian", "XYZ"), ("vaffine", "XY")
        obligations.check_group_law(
            "vjacobian_add", [jacobian] * 3, partial(prove_incomplete_addition, group)
        )
        prove_mixed = partial(prove_incomplete_addition, group, is_mixed=True)
        obligations.check_group_law("vjacobian_add_affine", [jacobian, jacobian, affine], prove_mixed)


def check_packed_formulas(obligations: GroupObligationSet) -> None:
    group, p, point = obligations.group, obligations.p, obligations.group.make_point(X1, Y1, Z1)
    obligations.check_group_law("pk_double", ["pk", "pk"], group.prove_doubling)
    obligations.check_group_law("pk_add", ["pk", "pk", "pk_entry"], group.prove_addition)
    prepare = obligations.check_prototype("pk_prepare", p, "pk_entry", "pk")
    negate = obligations.check_prototype("pk_negate", p, "pk_entry", "pk_entry")
    load = obligations.check_prototype("pk_load", p, "pk", "vfe")
    store = obligations.check_prototype("pk_store", p, "vfe", "pk")
    for routine, port in ((load, load.inputs[0]), (store, store.outputs[0])):
        check_equal(port.format.layout, build_paired_layout(len(point)), f"{routine.name}: layout")
    for routine in (load, store, prepare, negate):
        expected = obligations.negate(point) if routine is negate else point
        group.check_multiple(get_specification(routine)(*point), expected, f"{routine.name}: specification")
    identity = obligations.get_constant("pk_identity", "pk")
    for lane, row in enumerate(identity.format.layout):
        expected_value = sum(map(int.__mul__, row, group.identity, strict=True)) % p
        check_equal(evaluate_constant(identity, p, lane), expected_value, f"pk_identity, lane {lane}")


def _check_comb_shape(obligations: GroupObligationSet) -> None:
    comb, lane_count = obligations.backend.comb, obligations.backend.machine.lane_count
    shape, order_bits = comb.shape, obligations.curve.order.bit_length()
    entry_count, bits = 1 << (shape.width - 1), shape.width * shape.passes * shape.steps * lane_count
    actual = shape.lanes, shape.entries, shape.bits
    check_equal(actual, (lane_count, entry_count, bits), "comb (lanes, entries, bits)")
    if shape.width > MAX_COMB_WIDTH:
        raise make_error("comb width", f"at most {MAX_COMB_WIDTH}", shape.width)
    if bits < order_bits:
        raise make_error("comb length", f"at least {order_bits} bits", bits)
    check_equal(
        [len(step) for step in comb.table], [entry_count] * shape.steps, "comb table entries per step"
    )


def check_comb_table(obligations: GroupObligationSet) -> None:
    """Check that entry j of row i is [(2j + 1) 2^(i width passes)]G/2."""
    _check_comb_shape(obligations)
    backend, group, p = obligations.backend, obligations.group, obligations.p
    table, shape = backend.comb.table, backend.comb.shape
    base = group.multiply((obligations.curve.order + 1) // 2, obligations.compute_generator())
    for row in range(shape.steps * shape.lanes):
        step, lane = divmod(row, shape.lanes)
        point, twice_base = base, group.add_reduced(base, base)
        for index, entry in enumerate(table[step]):
            subject = f"comb table row {row}, entry {index}"
            if point[2] == 0:
                raise make_error(subject, "a finite multiple of G", point)
            for member in entry:
                check_equal(member.format, backend.fe.stored, subject)
                obligations.check_lane_count(member)
            inverse = int(pow(fmpz(point[2]), -1, p))
            expected = obligations.compute_entry([coordinate * inverse % p for coordinate in point])
            actual = [evaluate_constant(member, p, lane) for member in entry]
            check_equal(actual, [value % p for value in expected], subject)
            point = group.add_reduced(point, twice_base)
            obligations.counts["table_points"] += 1
        base = group.multiply(1 << (shape.width * shape.passes), base)
