## The multiplication loops, written once for every back end. `v` is the prefix of its types, which is
## empty for portable C.
<%!
    def get_types(machine):
        """The prefix, and the C types of a word and of a mask in each lane."""
        v = machine.prefix
        return (v, f"{v}word", f"{v}mask") if machine.is_vector else (v, "word", "word")
%>

<%def name="point_basics(v)">\
${v.upper()}STATIC void ${v}pt_set_identity(${v}pt *r)
{
% for name, value in zip(model.coordinates, model.identity):
    r->${name} = ${v}fe_${("zero", "one")[value]};
% endfor
}

/* r = p if mask is set. */
${v.upper()}INLINE void ${v}pt_select(${v}pt *r, const ${v}pt *p, word mask)
{
% for name in model.coordinates:
    ${v}fe_select(&r->${name}, &p->${name}, mask);
% endfor
}

${v.upper()}STATIC void ${v}pt_negate(${v}pt *r, const ${v}pt *p)
{
% for name in model.coordinates:
% if name in model.negated:
    ${v}fe_neg(&r->${name}, &p->${name});
% else:
    r->${name} = p->${name};
% endif
% endfor
}
</%def>

<%def name="lookup(type_name, backend)">\
<% v, word, _ = get_types(backend.machine); V = v.upper() %>\
/* r = table[index]. Every entry is read. */
${V}INLINE void ${type_name}_lookup(${type_name} *r, const ${type_name} *table, word count, ${word} index)
{
% if backend.definition.has_scan and len(backend.fe.stored.box) > 1:
    ${v}scan((word *)r, (const word *)table, sizeof *r / sizeof(word), count, index);
% else:
    ${type_name} found = table[0];
    word i;

    for (i = 1; i < count; i++)
        ${type_name}_select(&found, &table[i], ${v * backend.machine.is_vector}mask_if_equal(index, i));
    *r = found;
% endif
}
</%def>

## Needs `{v}comb_digit`, which gives the index and the sign of the entry for each lane.
<%def name="comb(backend)">\
<% v, word, mask = get_types(backend.machine); V, comb = v.upper(), backend.comb %>\
${V}INLINE void ${v}affine_select(${v}affine *r, const ${v}affine *p, ${mask} mask)
{
% for member in comb.members:
    ${v}fe_select(&r->${member}, &p->${member}, mask);
% endfor
}

${lookup(v + "affine", backend)}
/* r = the multiple that the digit of this step and pass stands for. */
${V}OUTLINE void ${v}comb_lookup(${v}affine *r, const num *recoded, size_t step, size_t pass)
{
    ${word} index;
    ${mask} is_negative = ${v}comb_digit(&index, recoded, step, pass);
    ${v}affine found, negated;

    ${v}affine_lookup(&found, ${v}comb[step], ${V}COMB_ENTRIES, index);
% for member, (source, sign) in zip(comb.members, comb.negation):
% if sign < 0:
    ${v}fe_neg(&negated.${member}, &found.${source});
% else:
    negated.${member} = found.${source};
% endif
% endfor
    ${v}affine_select(&found, &negated, is_negative);
    *r = found;
}

/* ${"The lanes of r add up to" if backend.machine.is_vector else "r ="} [k]G. With the offset added to k, a window b of it stands for the odd digit
 * 2b - (2^${V}COMB_WIDTH - 1), as a multiple of G/2. */
${V}OUTLINE void ${v}comb_sum(${v}pt *r, const sc *k)
{
    size_t pass = ${V}COMB_PASSES - 1, step, i;
    ${v}affine entry;
    num recoded;
    sc shifted;

    sc_add(&shifted, k, &sc_${v}comb_offset);
    sc_store(&recoded, &shifted);
    ${v}comb_lookup(&entry, &recoded, 0, pass);
    ${v}pt_from_affine(r, &entry);
    for (step = 1;; step = 0, pass--) {
        for (; step < ${V}COMB_STEPS; step++) {
            ${v}comb_lookup(&entry, &recoded, step, pass);
            ${v}pt_add_affine(r, r, &entry);
        }
        if (pass == 0)
            return;
        for (i = 0; i < ${V}COMB_WIDTH; i++)
            ${v}pt_double(r, r);
    }
}
</%def>

## `routines` are those of the back end, which may have cheaper doublings for chains.
<%def name="double_times(group, v, routines=())">\
/* r = [2^count]p. */
${v.upper()}OUTLINE void ${group}_double_times(${group} *r, const ${group} *p, size_t count)
{
    ${group} sum = *p;

% if v + "jacobian_double" in routines:
    /* Jacobian doublings are cheaper. From three on, they pay for the way there and back. */
    if (count >= 3) {
        word is_infinite = ${v}fe_is_zero(&p->Z);
        ${v}jacobian chain;

        ${v}jacobian_from_pt(&chain, p);
        for (; count > 0; count--)
            ${v}jacobian_double(&chain, &chain);
        ${v}jacobian_to_pt(&sum, &chain);
        ${v}fe_select(&sum.Y, &${v}fe_one, is_infinite);
    }
% elif group + "_double_xyz" in routines:
    /* No doubling reads T, so only the last one computes it. */
    for (; count > 1; count--)
        ${group}_double_xyz(&sum, &sum);
% endif
    for (; count > 0; count--)
        ${group}_double(&sum, &sum);
    *r = sum;
}
</%def>

## `group` names the accumulator's type and routines, and `entry` the type of a point that can be added to it.
<%def name="variable_base(group, entry, backend)">\
<% v, is_vector = backend.machine.prefix, backend.machine.is_vector; V = v.upper() %>\
${lookup(entry, backend)}
/* r = [k]p, for k below 2^bits, by signed windows from the top. */
${V}OUTLINE void ${group}_mul(${group} *r, const num *k, size_t bits, const ${group} *p)
{
    enum { HALF = 1 << (WINDOW - 1) };
    ${entry} table[HALF + 1], term, negated;
    ${group} sum = *p;
    size_t i, last_window = divide_by_constant(bits, WINDOW);

    ${group}_set_identity(r);
    ${group}_prepare(&table[0], r);
    ${group}_prepare(&table[1], &sum);
    for (i = 2; i <= HALF; i++) {
        ${group}_add(&sum, &sum, &table[1]);
        ${group}_prepare(&table[i], &sum);
    }
    for (i = last_window;; i--) {
        word is_negative, size = num_signed_digit(&is_negative, k, i, WINDOW);

        ${entry}_lookup(&term, ${f"(const {entry} *){v}pointer_barrier(table->v)" if is_vector else "table"}, HALF + 1, ${f"{v}broadcast(size)" if is_vector else "size"});
        ${group}_negate(&negated, &term);
        ${entry}_select(&term, &negated, ${f"{v}mask_if_equal({v}broadcast(is_negative), 1)" if is_vector else "mask_of_bit(is_negative)"});
        if (i < last_window)
            ${group}_double_times(r, r, WINDOW);
        ${group}_add(r, r, &term);
        if (i == 0)
            return;
    }
}

/* table[i] = [2i + 1]p. */
${V}STATIC void ${group}_odd_multiples(${entry} table[ODD_MULTIPLES], const ${group} *p)
{
    ${entry} twice;
    ${group} sum;
    size_t i;

    ${group}_double_times(&sum, p, 1);
    ${group}_prepare(&twice, &sum);
    ${group}_prepare(&table[0], p);
    for (i = 1; i < ODD_MULTIPLES; i++) {
        ${group}_add(&sum, i > 1 ? &sum : p, &twice);
        ${group}_prepare(&table[i], &sum);
    }
}

/* r = the sum of [k[j]]p[j] over `terms` terms, by their non-adjacent forms and one chain of doublings. */
${V}OUTLINE void ${group}_sum_vartime(${group} *r, const num *k, const ${group} *p, size_t terms)
{
    signed char digits[MAX_TERMS][NUM_BITS + 1];
    ${entry} tables[MAX_TERMS][ODD_MULTIPLES], negated;
    size_t position = 0, i, j;

    for (j = 0; j < terms; j++) {
        size_t length = num_naf_vartime(digits[j], &k[j], WINDOW);

        position = length > position ? length : position;
        ${group}_odd_multiples(tables[j], &p[j]);
    }
    ${group}_set_identity(r);
    for (i = position; i-- > 0;) {
        for (j = 0; j < terms; j++) {
            int digit = digits[j][i];

            if (digit == 0)
                continue;
            if (digit < 0)
                ${group}_negate(&negated, &tables[j][-digit / 2]);
            ${group}_double_times(r, r, position - i);
            ${group}_add(r, r, digit < 0 ? &negated : &tables[j][digit / 2]);
            position = i;
        }
    }
    ${group}_double_times(r, r, position);
}
</%def>

## All multiplications of a back end that has one element in each variable.
<%def name="scalar_loops(backend)">\
<% v, V = backend.machine.prefix, backend.machine.prefix.upper() %>\
/* Sets the index of the entry that a window stands for, and returns whether the entry is to be negated. */
${V}INLINE word ${v}comb_digit(word *index, const num *recoded, size_t step, size_t pass)
{
    word window = num_digit(recoded, (step * ${V}COMB_PASSES + pass) * ${V}COMB_WIDTH, ${V}COMB_WIDTH);
    word is_negative = ~mask_of_bit(window >> (${V}COMB_WIDTH - 1));

    *index = (window ^ is_negative) & (${V}COMB_ENTRIES - 1);
    return is_negative;
}

${comb(backend)}
/* Here a point can be added as it is. */
${V}INLINE void ${v}pt_prepare(${v}pt *r, const ${v}pt *p)
{
    *r = *p;
}

${double_times(v + "pt", v, backend.routines)}
${variable_base(v + "pt", v + "pt", backend)}
/* r = the sum of [k[j]]p[j], and of [k_base]G unless k_base is NULL. */
${V}STATIC void ${v}pt_combine_vartime(${v}pt *r, const sc *k_base, const num *k, const ${v}pt *p, size_t terms)
{
    ${v}pt base_part;

    ${v}pt_sum_vartime(r, k, p, terms);
    if (k_base != NULL) {
        ${v}comb_sum(&base_part, k_base);
        ${v}pt_add(r, r, &base_part);
    }
}
</%def>

## `name` is the function, and `state` the type of its two points.
<%def name="ladder(name, state, v)">\
/* (P2, P3) = ([k]P, [k + 1]P), from (0, P), where P has the coordinate u. As k is even, the last bit leaves the
 * points unswapped. */
${v.upper()}OUTLINE void ${name}(${state} *r, const num *k, const ${v}fe *u)
{
    ${state} pair = *r;
    word is_swapped = 0;
    size_t i;

    for (i = FIELD_BITS; i-- > 0;) {
        word bit = num_digit(k, i, 1);

        ${state}_swap(&pair, mask_of_bit(is_swapped ^ bit));
        ${state}_step(&pair, &pair, u);
        is_swapped = bit;
    }
    *r = pair;
}
</%def>

<%def name="scalar_ladder(v)">\
/* Exchanges the two points if mask is set. */
${v.upper()}INLINE void ${v}ladder_swap(${v}ladder *r, word mask)
{
    ${v}ladder old = *r;

    ${v}fe_select(&r->X2, &old.X3, mask);
    ${v}fe_select(&r->Z2, &old.Z3, mask);
    ${v}fe_select(&r->X3, &old.X2, mask);
    ${v}fe_select(&r->Z3, &old.Z2, mask);
}

${ladder(v + "run_ladder", v + "ladder", v)}\
</%def>
