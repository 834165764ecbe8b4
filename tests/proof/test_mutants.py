"""The checker rejects every mutant that changes a result. `pytest -rP` shows the counts.

A mutant is equivalent if it still satisfies its contract. The checker has no part in deciding that:

- A dropped carry, term or mask, a wrong call, and a wrong constant or table entry are never equivalent. They
  must all be rejected, because a lost carry may show on too few operands for sampling to find it.
- Any other routine mutant that is accepted is run in the interpreter on boundary and random operands.
- An exponent chain is equivalent if it has the same exponent, and a formula if it gives the same points.
"""

import re
from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

import mutants
import pytest
from planned import all_routines, plan_of
from toy import points, toy_curve

from eccgen import DATA, EccgenError
from eccgen.check.operands import breach, cases
from eccgen.curves.model import TwistedEdwards, Weierstrass
from eccgen.formulas import library
from eccgen.formulas.op3 import parse
from eccgen.ir.interpreter import run
from eccgen.obligations import prove_backend
from eccgen.obligations.fields import check_square_root
from eccgen.obligations.group import GroupObligationSet
from eccgen.obligations.points import check_comb_table
from eccgen.plan.backends import Options
from eccgen.plan.curve_plan import build_plan
from eccgen.proof import ProofError, routines
from eccgen.proof.algebra import LimbAlgebra
from eccgen.proof.graph import Graph
from eccgen.proof.routines import Checker

# Sparse Montgomery, pseudo-Mersenne with Edwards points and a ladder, and a prime of no special shape.
CURVES = "P-256", "Curve25519", "brainpoolP256r1"
MUTANTS_PER_KIND = 100
CONSTANT_MUTANT_COUNT = 30
FORMULA_MUTANT_COUNT = 10
OPERAND_COUNT = 32
# Sampling can miss a fault, so the number of mutants that it may excuse is limited. Other kinds allow none.
MAX_EQUIVALENT_COUNTS = {
    "wrong constant": 8,  # In an unused lane.
    "wrong shift or limb": 8,  # A mask that is wider than its operand.
    "wrong operand": 8,  # Another word with the same value.
    "wrong operation": 10,  # SAR for SHR, on a nonnegative word.
    "wrong cut point": 8,  # Only a hint.
    "wrong lane": 35,  # An unused or duplicated lane.
    "loosened input": 45,  # The last three use up slack in the bounds.
    "tightened output": 40,
    "dropped carry call": 45,
}


@cache
def prove_originals():
    """Return every routine with its machine, and the set of proved routines."""
    backends = [backend for name in CURVES for backend in plan_of(name).backends]
    originals = [(routine, backend.machine) for backend in backends for routine in all_routines(backend)]
    checker = Checker()
    for routine, _ in originals:
        checker.prove(routine)
    return originals, checker.proved


def generate_mutants(kind):
    rng, (originals, _) = Random(kind), prove_originals()
    while True:
        routine, machine = rng.choice(originals)
        mutant = mutants.ROUTINE_MUTATORS[kind](rng, routine)
        if mutant and vars(mutant) != vars(routine):
            yield mutant, machine


def is_accepted(routine):
    checker = Checker()
    checker.proved |= prove_originals()[1]
    try:
        checker.prove(routine)
    except ProofError:
        return False
    return True


def find_counterexample(routine, machine):
    violations = (
        breach(routine, machine, case, run(routine, case.inputs))
        for case in cases(routine, machine, OPERAND_COUNT)
    )
    return next(filter(None, violations), None)


def count_equivalent_mutants(kind):
    """Assert that each accepted mutant is equivalent, and return how many there are."""
    count = 0
    for mutant, machine in islice(generate_mutants(kind), MUTANTS_PER_KIND):
        if is_accepted(mutant):
            count += 1
            failure = f"accepted {machine.name} {mutant.name} with a {kind}"
            assert count <= MAX_EQUIVALENT_COUNTS.get(kind, 0), failure
            assert find_counterexample(mutant, machine) is None, failure
    return count


@pytest.mark.parametrize("kind", mutants.ROUTINE_MUTATORS)
def test_routines(kind):
    count = count_equivalent_mutants(kind)
    print(f"{kind}: {MUTANTS_PER_KIND - count} rejected, {count} equivalent")


@pytest.mark.parametrize(
    ("kind", "owner", "name"),
    [
        ("tightened output", Graph, "is_within"),
        ("loosened input", Graph, "is_within"),
        ("dropped carry call", routines, "check_format"),
        ("wrong call", routines, "check_congruent"),
        ("wrong lane", LimbAlgebra, "check_value"),
        ("dropped carry", LimbAlgebra, "check_value"),
    ],
)
def test_the_mutants_expose_a_disabled_check(kind, owner, name, monkeypatch):
    prove_originals()
    monkeypatch.setattr(owner, name, lambda *arguments: True)
    with pytest.raises(AssertionError, match=f"accepted .* with a {kind}"):
        count_equivalent_mutants(kind)


def draw_backends(seed):
    rng = Random(seed)
    for _ in range(CONSTANT_MUTANT_COUNT):
        plan = plan_of(rng.choice(CURVES))
        yield rng, plan, rng.choice(plan.backends)


def change_table_entry(rng, nested):
    if not isinstance(nested, tuple):
        return mutants.change_limb(rng, nested)
    index = rng.randrange(len(nested))
    return mutants.replace_item(nested, index, change_table_entry(rng, nested[index]))


def test_every_wrong_table_entry_is_rejected():
    for rng, plan, backend in draw_backends("table"):
        table = change_table_entry(rng, backend.comb.table)
        mutant = replace(backend, comb=replace(backend.comb, table=table))
        with pytest.raises(
            ProofError, match=r"comb table row \d+, entry \d+: expected|out of bounds|reduced"
        ):
            check_comb_table(GroupObligationSet(plan, mutant))


def test_every_wrong_named_constant_is_rejected():
    for rng, plan, backend in draw_backends("constant"):
        name = rng.choice(sorted(backend.constants))
        constants = {**backend.constants, name: mutants.change_limb(rng, backend.constants[name])}
        with pytest.raises(EccgenError, match="fails its proof"):
            prove_backend(plan, replace(backend, constants=constants))


def change_chain_step(rng, chain):
    index = rng.randrange(len(chain))
    field = rng.choice([name for name, value in vars(chain[index]).items() if value is not None])
    step = replace(chain[index], **{field: getattr(chain[index], field) + rng.choice((1, -1))})
    return mutants.replace_item(chain, index, step)


def compute_exponent(chain):
    """Evaluate `chain` as the template does. Return None if it reads an unset power or cannot be run."""
    powers = {0: 1}
    try:
        for step in chain:
            powers[step.target] = powers[step.source] << step.squarings
            powers[step.target] += 0 if step.factor is None else powers[step.factor]
    except KeyError, ValueError:
        return None
    return powers[chain[-1].target]


@pytest.mark.parametrize("name", CURVES)
def test_every_chain_with_a_wrong_exponent_is_rejected(name):
    rng, plan = Random(name), plan_of(name)
    root, obligations = plan.square_root, GroupObligationSet(plan, plan.portable[0])
    chains = iter(lambda: change_chain_step(rng, root.chain), None)
    wrong_chains = (chain for chain in chains if compute_exponent(chain) != compute_exponent(root.chain))
    for chain in islice(wrong_chains, CONSTANT_MUTANT_COUNT):
        with pytest.raises(ProofError, match="square root"):
            check_square_root(obligations, replace(root, chain=chain), plan.curve.p)


def mutate_formula(rng, text):
    """Change the operator or an operand of one assignment."""
    lines = text.splitlines()
    assignments = [i for i, line in enumerate(lines) if re.fullmatch(r"\w+ = \w+[-+*]\w+", line)]
    index = rng.choice(assignments)
    tokens = re.split(r"( = |[-+*])", lines[index])
    position = rng.choice((2, 3, 4))
    other_tokens = re.split(r"( = |[-+*])", lines[rng.choice([i for i in assignments if i <= index])])
    tokens[position] = rng.choice("+-") if position == 3 else rng.choice(other_tokens[::2])
    return "\n".join(mutants.replace_item(lines, index, "".join(tokens)))


def is_equivalent_formula(plan, original, mutant, rng):
    """Return whether both formulas give the same projective point on random points of the curve."""
    model, p = plan.model, plan.curve.p
    finite = [point for point in points(plan.curve) if point[1]]
    for _ in range(OPERAND_COUNT):
        inputs = {}
        for suffix in "12":
            scale = rng.randrange(1, p) if f"Z{suffix}" in original.inputs else 1
            point = {name: value * scale for name, value in model.from_wire(rng.choice(finite)).items()}
            inputs |= {name + suffix: v for name, v in original.extend(point, model.constants, p).items()}
        expected, actual = (formula.run(inputs, model.constants, p) for formula in (original, mutant))
        pairs = [(expected[f"{name}3"], actual[f"{name}3"]) for name in model.coordinates]
        if not any(y % p for _, y in pairs) or any((x * v - y * u) % p for x, y in pairs for u, v in pairs):
            return False
    return True


@pytest.mark.parametrize("role", ["dbl", "add", "madd", "lanes-dbl", "lanes-add"])
@pytest.mark.parametrize("shape", [(Weierstrass, 1), (TwistedEdwards, 4)], ids=["weierstrass", "edwards"])
def test_every_wrong_formula_is_rejected(shape, role, monkeypatch):
    """The mutant replaces a shipped file, so nothing classifies it before the proofs run."""
    curve, rng = toy_curve(*shape, bits=10), Random(role)
    original = build_plan(curve, Options())
    formula = original.batch_backend.formulas[role]
    text, load, overrides = (DATA / formula.name).read_text(), library.load, {}
    monkeypatch.setattr(library, "load", lambda path: overrides.get(f"op3/{path}.op3") or load(path))

    def generate_wrong_plans():
        while True:
            try:
                mutant = overrides[formula.name] = parse(mutate_formula(rng, text), formula.name)
                if not is_equivalent_formula(original, formula, mutant, rng):
                    yield build_plan(curve, Options(cpu_backends="lanes" in role))
            except EccgenError:  # The mutant reads an unset variable, or cannot be lowered.
                continue

    for plan in islice(generate_wrong_plans(), FORMULA_MUTANT_COUNT):
        with pytest.raises(EccgenError, match="fails its proof"):
            prove_backend(plan, plan.batch_backend if "lanes" in role else plan.portable[0])
