<%def name="element(f, modulus, size)">\
<% F = f.upper() %>\
/* r = a if mask is set. */
INLINE void ${f}_select(${f} *r, const ${f} *a, word mask)
{
    size_t i;

    for (i = 0; i < ${F}_LIMBS; i++)
        r->v[i] ^= (r->v[i] ^ a->v[i]) & mask;
}

/* a must be below ${modulus}. */
STATIC void ${f}_from_num(${f} *r, const num *a)
{
    ${f}_load(r, a);
    ${f}_enter(r, r);
}

STATIC void ${f}_to_bytes(uint8_t out[${size}], const ${f} *a)
{
    num plain;

    ${f}_store(&plain, a);
    num_to_bytes(out, ${size}, &plain);
}

STATIC word ${f}_is_zero(const ${f} *a)
{
    num plain;

    ${f}_store(&plain, a);
    return num_is_zero(&plain);
}

STATIC word ${f}_is_equal(const ${f} *a, const ${f} *b)
{
    ${f} difference;

    ${f}_sub(&difference, a, b);
    return ${f}_is_zero(&difference);
}

/* An inversion of a. Throughout, (d, e) a = (f, g) ${f}_gcd_start modulo ${modulus}. ${F}_GCD_ROUNDS rounds are enough for
 * g to reach 0 from any start, and then f is 1 or -1. More rounds would let d outgrow its limbs. */
typedef struct {
    ${f}_gcd f, g, d, e;
    gcd_round round;
} ${f}_inversion;

STATIC void ${f}_inversion_begin(${f}_inversion *state, const ${f} *a)
{
    num plain;

    ${f}_store(&plain, a);
    ${f}_gcd_load(&state->g, &plain);
    state->f = ${f}_gcd_modulus;
    memset(&state->d, 0, sizeof state->d);
    state->e = ${f}_gcd_start;
    state->round.zeta = ZETA_START;
    state->round.f = state->f.v[0];
    state->round.g = state->g.v[0];
}

/* Applies the matrix of the round's divsteps. */
OUTLINE void ${f}_inversion_advance(${f}_inversion *state)
{
    ${f}_gcd_update_fg(&state->f, &state->g, &state->round.matrix);
    state->round.f = state->f.v[0];
    state->round.g = state->g.v[0];
    ${f}_gcd_update_de(&state->d, &state->e, &state->round.matrix);
}

/* Runs the rounds after the first `done`. r = 1/a, or 0 if a = 0. */
STATIC void ${f}_inversion_end(${f} *r, ${f}_inversion *state, int done)
{
    num plain;
    ${f} negated;

    for (; done < ${F}_GCD_ROUNDS; done++) {
        divsteps(&state->round);
        ${f}_inversion_advance(state);
    }
    ${f}_gcd_store(&plain, &state->d);
    ${f}_load(r, &plain);
    ${f}_neg(&negated, r);
    ${f}_select(r, &negated, mask_of_bit(state->f.v[${F}_GCD_LIMBS - 1] >> (ECCGEN_WORD_BITS - 1)));
}

OUTLINE void ${f}_invert(${f} *r, const ${f} *a)
{
    ${f}_inversion state;

    ${f}_inversion_begin(&state, a);
    ${f}_inversion_end(r, &state, 0);
}
</%def>\
<%def name="root_power(v, mul, sqr)">\
<% root = plan.square_root %>\
/* r = a^(2^count). */
${v.upper()}STATIC void ${v}fe_sqr_times(${v}fe *r, const ${v}fe *a, int count)
{
    for (*r = *a; count > 0; count--)
        ${sqr}(r, r);
}

/* r = a^((m - 1)/2), where p - 1 = 2^${root.two_adicity} m. ${sum(step.squarings for step in root.chain)} squarings and ${sum(step.factor is not None for step in root.chain)} multiplications. */
${v.upper()}OUTLINE void ${v}fe_root_power(${v}fe *r, const ${v}fe *a)
{
% if root.chain:
    ${v}fe t[${root.chain[-1].target + 1}];

    t[0] = *a;
% for step in root.chain:
% if step.squarings or step.factor is None:
    ${v}fe_sqr_times(&t[${step.target}], &t[${step.source}], ${step.squarings});
% endif
% if step.factor is not None:
    ${mul}(&t[${step.target}], &t[${step.target if step.squarings else step.source}], &t[${step.factor}]);
% endif
% endfor
    *r = t[${root.chain[-1].target}];
% else:
    (void)a;
    *r = fe_one;
% endif
}
</%def>\
/* ${notice} */

/* Elements modulo p (fe) and modulo q (sc): encodings, inverses and square roots. */

${element("fe", "p", "FIELD_BYTES")}
${element("sc", "q", "SCALAR_BYTES")}
/* a = 1/a and b = 1/b, in less time than one after the other. */
OUTLINE void invert_pair(fe *a, sc *b)
{
    fe_inversion first;
    sc_inversion second;
    int done;

    fe_inversion_begin(&first, a);
    sc_inversion_begin(&second, b);
    for (done = 0; done < FE_GCD_ROUNDS && done < SC_GCD_ROUNDS; done++) {
        divsteps_paired(&first.round, &second.round);
        fe_inversion_advance(&first);
        sc_inversion_advance(&second);
    }
    fe_inversion_end(a, &first, done);
    sc_inversion_end(b, &second, done);
}

/* Returns 0 if the number is not below p. */
STATIC int fe_decode_vartime(fe *r, const uint8_t in[FIELD_BYTES])
{
    num plain;

    num_from_bytes(&plain, in, FIELD_BYTES);
    if (!num_is_less(&plain, &num_modulus))
        return 0;
    fe_from_num(r, &plain);
    return 1;
}

STATIC word fe_is_odd(const fe *a)
{
    num plain;

    fe_store(&plain, a);
    return mask_of_bit(plain.v[0] & 1);
}

${root_power("", "fe_mul", "fe_sqr")}
/* r = a square root of u/v, by Tonelli and Shanks, for v other than 0. Returns 0 if there is none.
 * `power` is fe_root_power of u v. */
STATIC int fe_sqrt_ratio_vartime(fe *r, const fe *u, const fe *v, const fe *power)
{
    fe root, error, t, unity = fe_root_of_unity;
    int order;

    fe_mul(&error, u, v);
    fe_mul(&root, u, power);
    fe_sqr(&t, power);
    fe_mul(&error, &error, &t);

    /* root^2 = error u/v. If u/v is a square, error's order divides 2^order, and unity's is twice that. */
    for (order = ${plan.square_root.two_adicity - 1}; order > 0; order--) {
        fe_sqr_times(&t, &error, order - 1);
        if (!fe_is_equal(&t, &fe_one)) {
            fe_mul(&root, &root, &unity);
            fe_mul(&error, &error, &unity);
            fe_mul(&error, &error, &unity);
        }
        fe_sqr(&unity, &unity);
    }
    fe_sqr(&t, &root);
    fe_mul(&t, &t, v);
    if (!fe_is_equal(&t, u))
        return 0;
    *r = root;
    return 1;
}

STATIC int fe_sqrt_vartime(fe *r, const fe *a)
{
    fe power;

    fe_root_power(&power, a);
    return fe_sqrt_ratio_vartime(r, a, &fe_one, &power);
}

/* r = a big-endian number without its `dropped` lowest bits, modulo q. It is read in chunks that are below q. */
STATIC void sc_reduce(sc *r, const uint8_t *in, size_t len, size_t dropped)
{
    const size_t chunk_bits = ORDER_BITS - 1;
    volatile size_t first = dropped; /* Or a compiler could turn the first loop into a call to its division. */
    num chunk;
    sc term;

    while (first + chunk_bits < 8 * len)
        first += chunk_bits;
    num_from_bits(&chunk, in, len, first, chunk_bits);
    sc_load(r, &chunk);
    while (first > dropped) {
        first -= chunk_bits;
        num_from_bits(&chunk, in, len, first, chunk_bits);
        sc_load(&term, &chunk);
        sc_mul(r, r, &sc_chunk_weight);
        sc_add(r, r, &term);
    }
    sc_enter(r, r);
}

/* Returns 0 if the number is not in 1..q-1. That much is public: the caller fails on it. */
STATIC int sc_decode(sc *r, const uint8_t in[SCALAR_BYTES])
{
    num plain;

    num_from_bytes(&plain, in, SCALAR_BYTES);
    if (!declassify(num_is_less(&plain, &num_order) & ~num_is_zero(&plain)))
        return 0;
    sc_from_num(r, &plain);
    return 1;
}
