<%!
    from eccgen.plan.batches import comb_rows
%>\
<%namespace name="field" file="/curve/field.h.mako"/>\
<%
    vector, names = backend, model.coordinates
    comb, limbs = vector.comb, range(len(vector.fe.stored.box))
    is_jacobian = "vjacobian_add" in vector.routines
    chain, chain_names = ("vjacobian", "XYZ") if is_jacobian else ("vpt", names)
    rows, chord_rows = comb_rows(curve, comb.shape)
%>\
## Reads every entry, for as many members at a time as the registers hold.
<%def name="scan(members, count, limb)">\
<% limbs = len(backend.fe.stored.box); together = max(1, 24 // limbs) %>\
% for first in range(0, len(members), together):
    for (i = 0, distance = index; i < ${count}; i++, distance = vsub(distance, vbroadcast(1))) {
        vmask is_wanted = vmask_if_equal(distance, 0);

% for member in members[first : first + together]:
% for place in (f"{member}.v[{i}]" for i in range(limbs)):
        found.${place} = vselect(is_wanted, found.${place}, ${limb.format(place)});
% endfor
% endfor
    }
% for member in members[first : first + together]:
    r->${member} = found.${member};
% endfor
% endfor
</%def>\
/* ${notice} */

/* Point multiplication with AVX-512 IFMA, for a batch: each lane has a scalar and a point of its own.
 *
 * A scalar k is read as the odd number k | 1, in odd signed digits, and the base is subtracted again if k is even.
% if is_jacobian:
 * Thus a sum of digits is never 0, and neither equals nor cancels the next term, as an integer. While the integers
 * stay below q, that holds of the points too, and the chord rule adds them. The complete law adds the rest.
% endif
 */

#if HAVE_IFMA

#define BATCH_LANES VLANES

/* One number for each lane. */
typedef struct {
    word v[NUM_WORDS][VLANES];
} lane_numbers;

/* The barriers keep these loops from becoming scatters and gathers. */
STATIC void lane_put(lane_numbers *r, size_t lane, const num *a)
{
    size_t i;

    for (i = 0; i < NUM_WORDS; i++)
        r->v[i][lane] = barrier(a->v[i]);
}

STATIC void lane_get(num *r, const lane_numbers *a, size_t lane)
{
    size_t i;

    for (i = 0; i < NUM_WORDS; i++)
        r->v[i] = barrier(a->v[i][lane]);
}

OUTLINE void lane_put_fe(lane_numbers *r, size_t lane, const fe *a)
{
    num plain;

    fe_store(&plain, a);
    lane_put(r, lane, &plain);
}

/* Like vfe_from_lanes, this leaves a constant factor in the element. Projective coordinates may keep it. */
OUTLINE void lane_get_fe(fe *r, const lane_numbers *a, size_t lane)
{
    num plain;

    lane_get(&plain, a, lane);
    fe_load(r, &plain);
}

VOUTLINE void vfe_from_lanes(vfe *r, const lane_numbers *a)
{
    vnum plain;

    memcpy(&plain, a, sizeof plain);
    vfe_load(r, &plain);
}

VOUTLINE void vfe_to_lanes(lane_numbers *r, const vfe *a)
{
    vnum plain;

    vfe_store(&plain, a);
    memcpy(r, &plain, sizeof plain);
}

/* Bits of each lane's number, from bit `first` up, in the low bits of a vector. */
VINLINE vword lanes_bits(const lane_numbers *k, size_t first)
{
    size_t index = first / 64, shift = first % 64;
    vword bits = vzero();

    if (index < NUM_WORDS)
        bits = _mm512_srlv_epi64(_mm512_loadu_si512(k->v[index]), vbroadcast(shift));
    if (index + 1 < NUM_WORDS)
        bits = vxor(bits, _mm512_sllv_epi64(_mm512_loadu_si512(k->v[index + 1]), vbroadcast(64 - shift)));
    return bits;
}

VINLINE vmask lanes_where_clear(vword bits, word bit)
{
    return vmask_if_equal(vand(bits, vbroadcast(bit)), 0);
}

/* Digit i of k | 1, which has `count` digits, is 2 index + 1, negated in the lanes that are returned. */
VINLINE vmask lanes_digit(vword *index, const lane_numbers *k, size_t i, size_t count, size_t width)
{
    const word half = (word)1 << (width - 1);
    vword window = lanes_bits(k, width * i + 1);
    vmask is_negative = i + 1 < count ? lanes_where_clear(window, half) : 0;

    *index = vand(vselect(is_negative, window, vxor(window, vbroadcast(-1))), vbroadcast(half - 1));
    return is_negative;
}

VOUTLINE void vfe_negate_where(vfe *r, vmask mask)
{
    vfe negated;

    vfe_neg(&negated, r);
    vfe_select(r, &negated, mask);
}

VOUTLINE void vpt_select(vpt *r, const vpt *p, vmask mask)
{
% for name in names:
    vfe_select(&r->${name}, &p->${name}, mask);
% endfor
}

VINLINE void vaffine_negate_where(vaffine *r, vmask mask)
{
% if any(member != source for member, (source, _) in zip(comb.members, comb.negation)):
    vaffine old = *r;

% endif
% for member, (source, sign) in zip(comb.members, comb.negation):
% if member != source:
    vfe_select(&r->${member}, &old.${source}, mask);
% endif
% if sign < 0:
    vfe_negate_where(&r->${member}, mask);
% endif
% endfor
}

/* The rows of the comb that a scalar needs. */
#define LANES_ROWS ${rows}

/* r = (2 index + 1) times the base of a row, negated in the lanes of the mask. Every entry is read. */
VOUTLINE void lanes_comb_entry(vaffine *r, size_t row, vword index, vmask is_negative)
{
    const vaffine *entries = vcomb[row / VLANES];
    vaffine found = {${", ".join(["{{VALL(0)}}"] * len(comb.members))}};
    vword distance;
    size_t i;

${scan(comb.members, "VCOMB_ENTRIES", "vbroadcast(entries[i].{}[row % VLANES])")}\
    vaffine_negate_where(r, is_negative);
}

VINLINE void lanes_comb_lookup(vaffine *r, const lane_numbers *k, size_t row, size_t pass)
{
    vword index;
    vmask is_negative = lanes_digit(&index, k, row * VCOMB_PASSES + pass, LANES_ROWS * VCOMB_PASSES, VCOMB_WIDTH);

    lanes_comb_entry(r, row, index, is_negative);
}

/* r = [k]G/2, for k below q. */
VOUTLINE void lanes_comb_sum(vpt *r, const lane_numbers *k)
{
    size_t pass = VCOMB_PASSES - 1, row = 1, i;
    vaffine entry;
    vpt less;
% if is_jacobian:
    vjacobian sum;
% endif

    lanes_comb_lookup(&entry, k, 0, pass);
    vpt_from_affine(r, &entry);
% if is_jacobian:
    vjacobian_from_pt(&sum, r);
    for (; row < ${chord_rows}; row++) {
        lanes_comb_lookup(&entry, k, row, pass);
        vjacobian_add_affine(&sum, &sum, &entry);
    }
    vjacobian_to_pt(r, &sum);
% endif
    for (;; row = 0, pass--) {
        for (; row < LANES_ROWS; row++) {
            lanes_comb_lookup(&entry, k, row, pass);
            vpt_add_affine(r, r, &entry);
        }
        if (pass == 0)
            break;
        for (i = 0; i < VCOMB_WIDTH; i++)
            vpt_double(r, r);
    }
    lanes_comb_entry(&entry, 0, vzero(), 0xff);
    vpt_add_affine(&less, r, &entry);
    vpt_select(r, &less, lanes_where_clear(lanes_bits(k, 0), 1));
}

#define LANES_DIGITS ((ORDER_BITS + WINDOW - 1) / WINDOW)
#define LANES_ENTRIES (1 << (WINDOW - 1))

VOUTLINE void lanes_window_lookup(${chain} *r, const ${chain} *table, const lane_numbers *k, size_t digit)
{
    ${chain} found = {${", ".join(["{{VALL(0)}}"] * len(chain_names))}};
    vword index, distance;
    vmask is_negative = lanes_digit(&index, k, digit, LANES_DIGITS, WINDOW);
    size_t i;

${scan(chain_names, "LANES_ENTRIES", "table[i].{}")}\
% for name in model.negated:
    vfe_negate_where(&r->${name}, is_negative);
% endfor
}

/* r = [k]r, for k below 2^ORDER_BITS${" and r of order q" * (is_jacobian or model.has_exceptions)}. */
VOUTLINE void lanes_mul(vpt *r, const lane_numbers *k)
{
    ${chain} table[LANES_ENTRIES], sum, term;
    vpt other = *r${", last" * is_jacobian};
    size_t i, j;

% if is_jacobian:
    vjacobian_from_pt(&table[0], r);
% else:
    table[0] = *r;
% endif
    ${chain}_double(&term, &table[0]);
    for (i = 1; i < LANES_ENTRIES; i++)
        ${chain}_add(&table[i], &table[i - 1], &term);
    lanes_window_lookup(&sum, table, k, LANES_DIGITS - 1);
    for (i = LANES_DIGITS - 1; i-- > 0;) {
        lanes_window_lookup(&term, table, k, i);
% if "vpt_double_xyz" in vector.routines:
        for (j = 1; j < WINDOW; j++)
            vpt_double_xyz(&sum, &sum);
        vpt_double(&sum, &sum);
% else:
        for (j = 0; j < WINDOW; j++)
            ${chain}_double(&sum, &sum);
% endif
% if is_jacobian:
        if (i > 0)
            vjacobian_add(&sum, &sum, &term);
% else:
        vpt_add(&sum, &sum, &term);
% endif
    }
% if is_jacobian:
    vjacobian_to_pt(r, &sum);
    vjacobian_to_pt(&last, &term);
    vpt_add(r, r, &last);
% else:
    *r = sum;
% endif
% for name in model.negated:
    vfe_negate_where(&other.${name}, 0xff);
% endfor
    vpt_add(&other, r, &other);
    vpt_select(r, &other, lanes_where_clear(lanes_bits(k, 0), 1));
}

/* point = [k_base]G/2 + [k]point. Either scalar may be NULL, and without k the point is not read. */
VOUTLINE void lanes_combine(lane_numbers point[${len(names)}], const lane_numbers *k_base, const lane_numbers *k)
{
    vpt sum, base_part;

    if (k == NULL) {
        lanes_comb_sum(&sum, k_base);
    } else {
% for i, name in enumerate(names):
        vfe_from_lanes(&sum.${name}, &point[${i}]);
% endfor
        lanes_mul(&sum, k);
        if (k_base != NULL) {
            lanes_comb_sum(&base_part, k_base);
            vpt_add(&sum, &sum, &base_part);
        }
    }
% for i, name in enumerate(names):
    vfe_to_lanes(&point[${i}], &sum.${name});
% endfor
    vleave();
}
% if "xdh" in curve.schemes:

VINLINE void vfe_swap_unless(vfe *a, vfe *b, vmask mask)
{
    vword old;

% for i in limbs:
    old = a->v[${i}];
    a->v[${i}] = vselect(mask, b->v[${i}], old);
    b->v[${i}] = vselect(mask, old, b->v[${i}]);
% endfor
}

/* Runs the ladder from the state (S2, D2, S3, D3) of (0, P), and sets S2 and D2 to those of [k]P. As k is even, the last
 * bit leaves the points unswapped. */
VOUTLINE void lanes_run_ladder(lane_numbers state[4], const lane_numbers *u_of_p, const lane_numbers *k)
{
    vword previous = vzero();
    vladder pair;
    vfe u;
    size_t i;

% for i, name in enumerate(("S2", "D2", "S3", "D3")):
    vfe_from_lanes(&pair.${name}, &state[${i}]);
% endfor
    vfe_from_lanes(&u, u_of_p);
    vfe_enter(&u, &u);
    for (i = FIELD_BITS; i-- > 0;) {
        vword bits = lanes_bits(k, i);
        vmask stays = lanes_where_clear(vxor(bits, previous), 1);

        vfe_swap_unless(&pair.S2, &pair.S3, stays);
        vfe_swap_unless(&pair.D2, &pair.D3, stays);
        vladder_step(&pair, &pair, &u);
        previous = bits;
    }
    vfe_to_lanes(&state[0], &pair.S2);
    vfe_to_lanes(&state[1], &pair.D2);
    vleave();
}
% endif
% if "eddsa" in curve.schemes:

${field.root_power("v", "vfe_product", "vfe_square")}
VOUTLINE void lanes_root_power(lane_numbers *a)
{
    vfe power;

    vfe_from_lanes(&power, a);
    vfe_enter(&power, &power);
    vfe_root_power(&power, &power);
    vfe_to_lanes(a, &power);
    vleave();
}
% endif

#endif
