<%namespace name="loops" file="/curve/loops.mako"/>\
/* ${notice} */

/* The fixed base takes four windows at once, one in each lane. */

QINLINE void qfe_select(qfe *r, const qfe *a, qmask mask)
{
    size_t i;

    for (i = 0; i < QFE_LIMBS; i++)
        r->v[i] = qselect(mask, r->v[i], a->v[i]);
}

/* Sets the index of the entry that each lane's window stands for, and returns the lanes to negate. */
QINLINE qmask qcomb_digit(qword *index, const num *recoded, size_t step, size_t pass)
{
    qword windows = qzero();
    qmask is_negative;
    size_t lane;

    for (lane = 0; lane < QLANES; lane++)
        windows[lane] = num_digit(recoded, ((step * QLANES + lane) * QCOMB_PASSES + pass) * QCOMB_WIDTH, QCOMB_WIDTH);
    is_negative = qmask_if_equal(windows & QCOMB_ENTRIES, 0);
    *index = qselect(is_negative, windows, ~windows) & (QCOMB_ENTRIES - 1);
    return is_negative;
}

${loops.comb(backend)}
/* r = one lane of a, up to a fixed factor, which projective coordinates may keep. */
QOUTLINE void fe_from_quad_lane(fe *r, const qfe *a, size_t lane)
{
    qnum lanes;
    num plain;
    size_t i;

    qfe_store(&lanes, a);
    for (i = 0; i < NUM_WORDS; i++)
        plain.v[i] = lanes.v[i][lane];
    fe_load(r, &plain);
}

QOUTLINE void quad_mul_base(pt *r, const sc *k)
{
    qpt sum;
    pt term;
    size_t lane;

    qcomb_sum(&sum, k);
    pt_set_identity(r);
    for (lane = 0; lane < QLANES; lane++) {
% for name in model.coordinates:
        fe_from_quad_lane(&term.${name}, &sum.${name}, lane);
% endfor
        pt_add(r, r, &term);
    }
}
