<%namespace name="loops" file="/curve/loops.mako"/>\
<%def name="select(type_name)">\
/* r = a, in the lanes of the mask. */
VINLINE void ${type_name}_select(${type_name} *r, const ${type_name} *a, vmask mask)
{
% for i in range(len(backend.fe.stored.box)):
    r->v[${i}] = vselect(mask, r->v[${i}], a->v[${i}]);
% endfor
}
</%def>\
<% names, term_count = model.coordinates, "VLANES / 2" if stack_use.folds_lanes else "VLANES" %>\
/* ${notice} */

/* Point multiplication with AVX-512 IFMA. The fixed base takes eight windows at once, one in each lane. A
 * variable base has a single chain of doublings, so there the lanes share the products of one formula.
 *
 * Projective coordinates have no fixed scale, so they pass between back ends with no change of Montgomery form. */

${select("vfe")}
${select("pk_entry")}
/* Lanes 2i and 2i + 1 of r = elements[i], up to a factor that is common to all four. */
VOUTLINE void vfe_gather(vfe *r, const fe *const elements[4])
{
    num plain[4];
    vnum spread;
    size_t i;

    for (i = 0; i < 4; i++)
        fe_store(&plain[i], elements[i]);
    for (i = 0; i < NUM_WORDS; i++) {
        spread.v[i] = vblend(0x0c, vbroadcast(plain[0].v[i]), vbroadcast(plain[1].v[i]));
        spread.v[i] = vblend(0x30, spread.v[i], vbroadcast(plain[2].v[i]));
        spread.v[i] = vblend(0xc0, spread.v[i], vbroadcast(plain[3].v[i]));
    }
    vfe_load(r, &spread);
}

/* The reverse, for the first `count` elements. It ends every use of vectors. */
VOUTLINE void vfe_scatter(fe *const *elements, size_t count, const vfe *a)
{
    word lanes[NUM_WORDS][VLANES];
    vnum spread;
    num plain;
    size_t i, j;

    vfe_store(&spread, a);
    memcpy(lanes, &spread, sizeof lanes);
    vleave();
    for (i = 0; i < count; i++) {
        for (j = 0; j < NUM_WORDS; j++)
            plain.v[j] = barrier(lanes[j][2 * i]); /* The barrier keeps the loop from becoming a gather. */
        fe_load(elements[i], &plain);
    }
}

VOUTLINE void pk_from_pt(pk *r, const pt *p)
{
    const fe *coordinates[4];
    vfe spread;

% for i in range(4):
    coordinates[${i}] = &p->${names[min(i, len(names) - 1)]};
% endfor
    vfe_gather(&spread, coordinates);
    pk_load(r, &spread);
}

VOUTLINE void pt_from_pk(pt *r, const pk *p)
{
    fe *coordinates[${len(names)}];
    vfe spread;

% for i, name in enumerate(names):
    coordinates[${i}] = &r->${name};
% endfor
    pk_store(&spread, p);
    vfe_scatter(coordinates, ${len(names)}, &spread);
}

VINLINE void pk_set_identity(pk *r)
{
    *r = pk_identity;
}

/* Sets the index of the entry that each lane's window stands for, and returns the lanes to negate. */
VINLINE vmask vcomb_digit(vword *index, const num *recoded, size_t step, size_t pass)
{
    static const vword shifts = {0, 8, 16, 24, 32, 40, 48, 56};
    word bytes = 0;
    vword windows;
    vmask is_negative;
    size_t lane;

    for (lane = 0; lane < VLANES; lane++) {
        size_t window = (step * VLANES + lane) * VCOMB_PASSES + pass;

        /* The barrier keeps the loop from becoming a gather. */
        bytes |= barrier(num_digit(recoded, window * VCOMB_WIDTH, VCOMB_WIDTH)) << (8 * lane);
    }
    windows = _mm512_srlv_epi64(vbroadcast(bytes), shifts);
    is_negative = vmask_if_equal(vand(windows, vbroadcast(VCOMB_ENTRIES)), 0);
    *index = vand(vselect(is_negative, windows, vxor(windows, vbroadcast(-1))), vbroadcast(VCOMB_ENTRIES - 1));
    return is_negative;
}

${loops.comb(backend)}
/* r = the point in one lane of p. */
VSTATIC void pk_from_lane(pk *r, const vpt *p, size_t lane)
{
    vword index = vbroadcast(lane);
    vfe spread;
    size_t i;

    for (i = 0; i < VFE_LIMBS; i++) {
        spread.v[i] = vpermute1(0xff, index, p->X.v[i]);
% for position, name in enumerate(names[1:], 1):
        spread.v[i] = vblend(${hex(0xff << 2 * position & 0xff)}, spread.v[i], vpermute1(0xff, index, p->${name}.v[i]));
% endfor
    }
    pk_load(r, &spread);
}

/* r = the sum of the ${"lower half of the " * stack_use.folds_lanes}lanes of p. */
VOUTLINE void pk_sum_lanes(pk *r, const vpt *p)
{
    pk_entry terms[${term_count}];
    size_t i;

    for (i = 1; i < ${term_count}; i++) {
        pk_from_lane(r, p, i);
        pk_prepare(&terms[i], r);
    }
    pk_from_lane(r, p, 0);
    for (i = 1; i < ${term_count}; i++)
        pk_add(r, r, &terms[i]);
}

% if stack_use.folds_lanes:
/* Adds the upper half of the lanes to the lower half. In a second such addition, most lanes would be idle. */
VOUTLINE void vpt_fold_lanes(vpt *r)
{
    static const vword upper_half = {4, 5, 6, 7, 4, 5, 6, 7};
    vpt upper;
    size_t i;

    for (i = 0; i < VFE_LIMBS; i++) {
% for name in names:
        upper.${name}.v[i] = vpermute1(0xff, upper_half, r->${name}.v[i]);
% endfor
    }
    vpt_add(r, r, &upper);
}

% endif
/* r = [k]G. */
VOUTLINE void pk_mul_base(pk *r, const sc *k)
{
    vpt sum;

    vcomb_sum(&sum, k);
% if stack_use.folds_lanes:
    vpt_fold_lanes(&sum);
% endif
    pk_sum_lanes(r, &sum);
}

${loops.double_times("pk", "v")}
${loops.variable_base("pk", "pk_entry", backend)}
VOUTLINE void ifma_mul_base(pt *r, const sc *k)
{
    pk packed;

    pk_mul_base(&packed, k);
    pt_from_pk(r, &packed);
}

VOUTLINE void ifma_mul(pt *r, const num *k, size_t bits, const pt *p)
{
    pk packed;

    pk_from_pt(&packed, p);
    pk_mul(&packed, k, bits, &packed);
    pt_from_pk(r, &packed);
}

/* r += p. */
VOUTLINE void pk_accumulate(pk *r, const pk *p)
{
    pk_entry term;

    pk_prepare(&term, p);
    pk_add(r, r, &term);
}

VOUTLINE void ifma_combine_vartime(pt *r, const sc *k_base, const num *k, const pt *p, size_t terms)
{
    pk packed[MAX_TERMS], sum;
    size_t j;

    for (j = 0; j < terms; j++)
        pk_from_pt(&packed[j], &p[j]);
    pk_sum_vartime(&sum, k, packed, terms);
    if (k_base != NULL) {
        pk_mul_base(&packed[0], k_base);
        pk_accumulate(&sum, &packed[0]);
    }
    pt_from_pk(r, &sum);
}
