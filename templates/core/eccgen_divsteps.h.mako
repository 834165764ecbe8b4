/* ${notice} */

/* The divsteps of safegcd (Bernstein and Yang, 2019), in the variant that starts at delta = 1/2:
 *
 *     (delta, f, g) -> (1 - delta, g, (g - f)/2)             if delta > 0 and g is odd,
 *                      (1 + delta, f, (g + (g mod 2) f)/2)   otherwise.
 *
 * delta is held as zeta = -delta - 1/2, which is an integer, and is negative exactly when delta is positive. */

#ifndef ECCGEN_DIVSTEPS_H
#define ECCGEN_DIVSTEPS_H

#if ECCGEN_WORD_BITS == 64
#define DIVSTEPS_PER_ROUND 60
#define DIVSTEPS_PER_RUN 20
#else
#define DIVSTEPS_PER_ROUND 30
#define DIVSTEPS_PER_RUN 15
#endif
#define ZETA_START (~(uint64_t)0)

/* After n steps, 2^n (f', g') = (u f + v g, q f + r g). Entries are signed, and in (-2^n, 2^n]. */
typedef struct {
    word u, v, q, r;
} gcd_matrix;

#define sar64(x, bits) ((uint64_t)((int64_t)(x) >> (bits)))

/* In AT&T syntax, or in Intel's under -masm=intel. Without spaces, since C89 limits a string to 509 characters. */
#define INSTRUCTION(mnemonic, source, target) mnemonic " {" source "," target "|" target "," source "}\n"

INLINE void divstep(uint64_t *zeta, uint64_t *f, uint64_t *g)
{
#if HAVE_X86_64
    uint64_t sum, is_positive, swapped_zeta;

    __asm__(INSTRUCTION("mov", "%[f]", "%[sum]")
            "neg %[sum]\n"
            INSTRUCTION("mov", "%[zeta]", "%[positive]")
            INSTRUCTION("shr", "%[sign_bit]", "%[positive]")
            INSTRUCTION("cmovz", "%[f]", "%[sum]")
            INSTRUCTION("add", "%[g]", "%[sum]")
            INSTRUCTION("mov", "%[minus_two]", "%[swapped]")
            INSTRUCTION("sub", "%[zeta]", "%[swapped]")
            "dec %[zeta]\n"
            INSTRUCTION("test", "%[g]", "%[positive]")
            INSTRUCTION("cmovnz", "%[g]", "%[f]")
            INSTRUCTION("cmovnz", "%[swapped]", "%[zeta]")
            INSTRUCTION("test", "%[one]", "%b[g]")
            INSTRUCTION("cmovnz", "%[sum]", "%[g]")
            "sar %[g]"
            : [zeta] "+&r"(*zeta), [f] "+&r"(*f), [g] "+&r"(*g), [sum] "=&r"(sum), [positive] "=&r"(is_positive),
              [swapped] "=&r"(swapped_zeta)
            : [sign_bit] "i"(63), [minus_two] "i"(-2), [one] "i"(1)
            : "cc");
#else
    uint64_t is_positive = (uint64_t)(signed_word)barrier((word)sar64(*zeta, 63));
    uint64_t is_odd = (uint64_t)(signed_word)mask_of_bit((word)*g & 1);
    uint64_t swaps = is_positive & is_odd;

    *g = add64(*g, sub64(*f ^ is_positive, is_positive) & is_odd);
    *f = add64(*f, *g & swaps);
    *g = sar64(*g, 1);
    *zeta = sub64(*zeta ^ swaps, 1);
#endif
}

/* A run's steps are linear, so its matrix can ride along in the words of f and g. Bits 0 to 19 hold the
 * number's own low bits, signed. The coefficient of f ends up at bit 20, and that of g at bit 41.
 * It is a macro so that the shift is constant: a variable one may be a call to a compiler's helper. */
#define divsteps_pack(x, coefficient_bit) ${"\\"}
    add64(sar64((uint64_t)(x) << 44, 44), (uint64_t)1 << ((coefficient_bit) + DIVSTEPS_PER_RUN))

INLINE void divsteps_unpack(word *of_f, word *of_g, uint64_t packed)
{
    /* The offsets make both lower fields non-negative, so that neither borrows from the next. */
    packed = add64(packed, ((uint64_t)0xfffff << 20) + 0x80000);
    *of_f = low((word)(packed >> 20), 21) - 0xfffff;
    *of_g = (word)sar64(packed, 41);
}

/* One inversion's view of a round: the low words of f and g go in, and the matrix of its steps comes out. */
typedef struct {
    uint64_t zeta;
    word f, g;
    gcd_matrix matrix;
} gcd_round;

INLINE void divsteps_end_run(gcd_round *round, uint64_t packed_f, uint64_t packed_g)
{
    gcd_matrix run, before = round->matrix;
    word f = round->f, g = round->g;

    divsteps_unpack(&run.u, &run.v, packed_f);
    divsteps_unpack(&run.q, &run.r, packed_g);
    round->f = (mul_low(run.u, f) + mul_low(run.v, g)) >> DIVSTEPS_PER_RUN;
    round->g = (mul_low(run.q, f) + mul_low(run.r, g)) >> DIVSTEPS_PER_RUN;
    round->matrix.u = mul_low(run.u, before.u) + mul_low(run.v, before.q);
    round->matrix.v = mul_low(run.u, before.v) + mul_low(run.v, before.r);
    round->matrix.q = mul_low(run.q, before.u) + mul_low(run.r, before.q);
    round->matrix.r = mul_low(run.q, before.v) + mul_low(run.r, before.r);
}

<%def name="steps(name, rounds)">\
OUTLINE void ${name}(${", ".join(f"gcd_round *{r}" for r in rounds)})
{
    static const gcd_matrix identity = {1, 0, 0, 1};
    int done, i;

% for r in rounds:
    ${r}->matrix = identity;
% endfor
    for (done = 0; done < DIVSTEPS_PER_ROUND; done += DIVSTEPS_PER_RUN) {
% for r in rounds:
        uint64_t ${r}_zeta = ${r}->zeta, ${r}_f = divsteps_pack(${r}->f, 20), ${r}_g = divsteps_pack(${r}->g, 41);
% endfor

        for (i = 0; i < DIVSTEPS_PER_RUN; i += 5) {
% for r in rounds * 5:
            divstep(&${r}_zeta, &${r}_f, &${r}_g);
% endfor
        }
% for r in rounds:
        ${r}->zeta = ${r}_zeta;
        divsteps_end_run(${r}, ${r}_f, ${r}_g);
% endfor
    }
}
</%def>\
${steps("divsteps", "a")}
/* A step waits for the one before, so a second inversion fits in the gaps of the first. */
${steps("divsteps_paired", "ab")}
#endif
