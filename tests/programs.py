"""Random word programs. They keep to the syntax of the IR, and pay no heed to ranges."""

from eccgen.backends.adx import ADX
from eccgen.ir.chains import Chain, ChainBuilder
from eccgen.ir.interval import Interval
from eccgen.ir.program import ZERO_LANE, Format, Instruction, Op, Port, Routine, WordProgram

# C gives each of these literals, or its negative, another type.
LITERALS = (0, 1, 255, 256, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**64 - 1)
COMMON = (Op.CONST, Op.CONST, Op.ADD, Op.SUB, Op.MUL, Op.SHL, Op.LOW, Op.SHR, Op.SAR, Op.MASK)


def _instruction(rng, machine, code):
    is_vector, bits = machine.lane_count > 1, machine.word_bits
    op = rng.choice(
        (*COMMON, *((Op.MADLO, Op.MADHI, Op.PERMUTE) if is_vector else (Op.WIDEN, Op.MULW, Op.NARROW)))
    )
    singles, doubles = ([i for i, each in enumerate(code) if each.wide == wide] for wide in (False, True))
    takes_wide = bool(doubles) and (
        op is Op.NARROW or (op in (Op.ADD, Op.SUB, Op.SHR, Op.SAR) and rng.random() < 0.4)
    )

    def args(count):
        return tuple(rng.choices((doubles if takes_wide else singles)[-8:], k=count))

    match op:
        case Op.CONST:
            values = [v for x in LITERALS for v in (x, -x) if -(2 ** (bits - 1)) <= v < 2**bits]
            return Instruction(op, lanes=tuple(rng.choices(values, k=rng.choice((1, machine.lane_count)))))
        case Op.PERMUTE:
            count = rng.choice((1, 2))
            choices = rng.choice(
                [lambda i: range(ZERO_LANE, 8 * count), lambda i: (i ^ 1, ZERO_LANE)]
                + [lambda i: (i, i + 8)] * (count - 1)
            )
            return Instruction(op, args(count), lanes=tuple(rng.choice(choices(i)) for i in range(8)))
        case Op.SHL | Op.LOW | Op.SHR | Op.SAR:
            return Instruction(op, args(1), rng.randrange(1, bits << takes_wide), wide=takes_wide)
        case Op.NARROW | Op.WIDEN:
            return (
                Instruction(Op.NARROW, args(1)) if takes_wide else Instruction(Op.WIDEN, args(1), wide=True)
            )
        case _:
            return Instruction(
                op, args(3 if op in (Op.MADLO, Op.MADHI) else 2), wide=takes_wide or op is Op.MULW
            )


def random_routine(rng, name, machine, stored, length=24):
    """Few words are lost on the way: each result sums several of them. Its contract says nothing of worth."""
    limbs = len(stored.box)
    code = [Instruction(Op.LOAD, k=k) for k in range(2 * limbs)]
    for _ in range(length):
        code.append(_instruction(rng, machine, code))
    results = rng.sample(range(2 * limbs), limbs)
    for index in sorted(set(range(len(code))) - {arg for each in code for arg in each.args} - set(results)):
        if code[index].wide:
            code.append(Instruction(Op.NARROW, (index,)))
            index = len(code) - 1
        limb = rng.randrange(limbs)
        code.append(Instruction(Op.ADD, (results[limb], index)))
        results[limb] = len(code) - 1
    words = Format(stored.type_name, stored.radix, 1, ((Interval.unsigned(machine.word_bits),),) * limbs)
    r, a, b = (Port(port, words) for port in "rab")
    return Routine(
        name, "", 1, (r,), (a, b), lambda a, b: [0], WordProgram(machine, tuple(code), (tuple(results),))
    )


def random_chains(rng, name, machine, stored, length=10):
    """The same on saturated limbs, with enough numbers alive to run out of registers."""
    b, limbs = ChainBuilder(ADX), len(stored.box)
    numbers = [b.load(stored.box), b.load(stored.box), [b.const(x) for x in rng.choices(LITERALS, k=limbs)]]
    numbers.append(b.product(*numbers[:2])[limbs:])
    for _ in range(length):
        x, y = numbers[-1], rng.choice(numbers[:-1])
        chain = Chain(b, subtracts=rng.random() < 0.5)
        if rng.random() < 0.5:
            total = chain.run(x, y)
            numbers.append(b.select(chain.carry, total, rng.choice((x, y))))
        else:
            numbers.append(b.add_row(y, x[0], rng.choice(numbers[:2]))[1:])
    total = numbers[-1]
    for number in numbers[3:-1]:
        total = Chain(b).run(total, number)
    r, *inputs = (Port(port, stored) for port in "rab")
    return Routine(name, "", 1, (r,), tuple(inputs), lambda a, b: [0], b.finish([numbers[0][-1], *total[1:]]))
