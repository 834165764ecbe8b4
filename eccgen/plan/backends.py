"""The routines, constants and tables of each back end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from eccgen.backends.backend import Backend, Kernel
from eccgen.curves.model import Curve
from eccgen.field.interface import Field, Numbers
from eccgen.field.native import NativeField, native_field
from eccgen.field.roots import SquareRoot
from eccgen.field.safegcd import Safegcd, safegcd
from eccgen.formulas import library
from eccgen.formulas.op3 import Formula
from eccgen.formulas.packed.group import PackedGroup, packed_group
from eccgen.formulas.packed.ladder import PackedLadder, packed_ladder
from eccgen.ir.program import Constant, Machine, Routine, WordProgram
from eccgen.plan.comb import Comb, comb
from eccgen.plan.model import Model
from eccgen.plan.routines import GroupRoutines, enter, expression

POINT_ROLES = ("dbl", "add", "madd")

FieldSource = Callable[[str, int, Numbers], Field]


@dataclass(frozen=True)
class Options:
    table_bytes: int | None = None  # A cap on each back end's table.
    cpu_backends: bool = True
    batches: bool = True
    field_source: FieldSource = native_field
    formulas: Mapping[str, Formula] = field(default_factory=dict)  # The user's own, by role.


@dataclass(frozen=True)
class BackendPlan:
    """`routines` and `constants` are those that the templates use by name."""

    definition: Backend
    fe: Field
    routines: Mapping[str, Routine]
    constants: Mapping[str, Constant]
    formulas: Mapping[str, Formula]
    comb: Comb

    @property
    def machine(self) -> Machine:
        return self.definition.machine

    @property
    def fields(self) -> tuple[Field, ...]:
        return (self.fe,)

    @property
    def named(self) -> tuple[Constant | Routine, ...]:
        return *self.constants.values(), *self.routines.values()

    @property
    def called(self) -> set[Routine]:
        """Word programs that are too long to copy into each caller."""
        return {routine for f in self.fields for routine in (f.mul, f.sqr, f.dot, f.store) if routine}

    @property
    def inlined(self) -> set[Routine]:
        """Word programs whose operands should stay in their caller's registers, whatever their length."""
        return set()


@dataclass(frozen=True)
class PortablePlan(BackendPlan):
    sc: Field
    inversions: Mapping[str, Safegcd]

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.fe, self.sc

    @property
    def called(self) -> set[Routine]:
        return super().called | {inversion.store for inversion in self.inversions.values()}


@dataclass(frozen=True)
class VectorPlan(BackendPlan):
    group: PackedGroup | None  # For the kernels with a variable base.
    ladder: PackedLadder | None

    @property
    def called(self) -> set[Routine]:
        group = [self.group.store, self.group.prepare, self.group.add] if self.group else []
        return super().called | {*group, *([self.ladder.store] if self.ladder else [])}

    @property
    def inlined(self) -> set[Routine]:
        fe, limit = self.fe, self.machine.costs.max_inlined_product
        is_short = isinstance(fe.mul.body, WordProgram) and len(fe.mul.body.instructions) <= limit
        steps = [self.group.double] if self.group else []
        steps += [self.ladder.step] if self.ladder else []
        return {fe.carry, *steps, *([fe.mul, fe.sqr] if is_short else [])}


def number_bits(curve: Curve) -> int:
    """The size of a `num`. One byte more than p holds any residue modulo the size of the group."""
    return 8 * (curve.field_bytes + 1)


def _by_name[Named: (Routine, Constant)](items: Iterable[Named]) -> dict[str, Named]:
    return {item.name: item for item in items}


def _loop_routines(field: Field) -> list[Routine]:
    """All that the multiplication loops do to an element."""
    return [field.load, field.store, expression(field, "neg", "-a")]


def _scheme_routines(field: Field, inversion: Safegcd) -> list[Routine]:
    """All that the schemes do to one."""
    sums = expression(field, "add", "a + b"), expression(field, "sub", "a - b")
    return [*_loop_routines(field), field.mul, field.sqr, *sums, enter(field), *inversion.routines]


def _zero_and_one(field: Field) -> list[Constant]:
    return [field.constant(name, f"{value}.", value) for value, name in enumerate(("zero", "one"))]


def _model_constants(model: Model, fe: Field, sc: Field) -> list[Constant]:
    constants = model.endomorphism.constants(fe, sc) if model.endomorphism else []
    if model.is_edwards:
        constants.append(fe.constant("order2_x", "x of the point of order 2.", model.map_constants["t"]))
    if model.halving_offset is not None:
        constants.append(
            fe.constant("halving_offset", "w of a point of order 4, or -w.", model.halving_offset)
        )
    return constants


def _build_comb(group: GroupRoutines, options: Options) -> Comb:
    budget = options.table_bytes or group.field.machine.costs.table_bytes
    return comb(group.curve, group.model, group.field, group.formula("madd"), budget)


def build_portable_plan(
    curve: Curve,
    model: Model,
    root: SquareRoot,
    backend: Backend,
    others: Sequence[BackendPlan],
    options: Options,
) -> PortablePlan:
    """The schemes run on it alone, so it also holds what they need for the `others`."""
    numbers = Numbers(backend.machine, number_bits(curve))
    fe, sc = options.field_source("fe", curve.p, numbers), options.field_source("sc", curve.order, numbers)
    group = GroupRoutines(curve, model, fe, options.formulas)
    formulas = {role: group.formula(role) for role in POINT_ROLES}
    if model.has_exceptions:
        formulas["chord"] = library.load("weierstrass/chord")
    table = _build_comb(group, options)
    inversions = {"fe": safegcd(fe, numbers), "sc": safegcd(sc, numbers)}
    routines = [
        *_scheme_routines(fe, inversions["fe"]),
        *_scheme_routines(sc, inversions["sc"]),
        *group.wire(),
        *group.points(formulas.get("chord")),
        *group.ladder(),
        *group.encodings(),
        *group.chains(),
    ]
    chunk = curve.order.bit_length() - 1
    combs = {"comb": table} | {f"{other.machine.prefix}comb": other.comb for other in others}
    constants = [
        *_zero_and_one(fe),
        *_zero_and_one(sc),
        *(constant for inversion in inversions.values() for constant in (inversion.modulus, inversion.start)),
        fe.constant("order", "q.", curve.order),
        fe.constant("root_of_unity", f"An element of order 2^{root.two_adicity}.", root.root_of_unity),
        sc.constant("chunk_weight", f"2^{chunk}.", 1 << chunk),
        *(sc.constant(f"{name}_offset", f"(2^{c.shape.bits} - 1)/2.", c.offset) for name, c in combs.items()),
        *_model_constants(model, fe, sc),
    ]
    return PortablePlan(backend, fe, _by_name(routines), _by_name(constants), formulas, table, sc, inversions)


def _build_scalar_plan(backend: Backend, group: GroupRoutines, options: Options) -> BackendPlan:
    fe, formulas = group.field, {role: group.formula(role) for role in POINT_ROLES}
    table = _build_comb(group, options)
    ladder = group.ladder() if Kernel.RUN_LADDER in backend.kernels else []
    routines = [
        *_loop_routines(fe),
        *group.points(),
        *group.chains(),
        *([enter(fe), *ladder] if ladder else []),
    ]
    return BackendPlan(backend, fe, _by_name(routines), _by_name(_zero_and_one(fe)), formulas, table)


def _build_vector_plan(backend: Backend, group: GroupRoutines, options: Options) -> VectorPlan:
    """The comb gives each lane a window. The other kernels spread a formula's products over the lanes."""
    fe, model, formulas = group.field, group.model, {role: group.formula(role) for role in POINT_ROLES}
    table = _build_comb(group, options)
    assert isinstance(fe, NativeField)
    routines, packed, ladder = [*_loop_routines(fe), *group.points()], None, None
    if backend.kernels & {Kernel.MUL, Kernel.COMBINE_VARTIME}:
        formulas |= {role: group.formula(role) for role in ("lanes-dbl", "lanes-add")}
        packed = packed_group(
            fe,
            formulas["lanes-dbl"],
            formulas["lanes-add"],
            model.constants,
            model.coordinates,
            model.identity,
            model.negated,
        )
        routines += packed.routines
    if Kernel.RUN_LADDER in backend.kernels and (found := group.ladder_formula()):
        ladder = packed_ladder(fe, *found)
        routines += [enter(fe), *ladder.routines]
    if Kernel.BATCH in backend.kernels and options.batches:
        routines += group.batches()
    constants = _by_name([packed.identity] if packed else [])
    return VectorPlan(backend, fe, _by_name(routines), constants, formulas, table, packed, ladder)


def build_cpu_plan(curve: Curve, model: Model, backend: Backend, options: Options) -> BackendPlan | None:
    """None if `backend` has no field for the curve."""
    machine = backend.machine
    assert backend.build_field
    if not (fe := backend.build_field(f"{machine.prefix}fe", curve.p, Numbers(machine, number_bits(curve)))):
        return None
    build = _build_vector_plan if machine.is_vector else _build_scalar_plan
    return build(backend, GroupRoutines(curve, model, fe, options.formulas), options)
