<%namespace name="loops" file="loops.mako"/>\
<%
    is_edwards = model.is_edwards
%>\
/* ${notice} */

/* Points: selection, negation, and the way to and from the wire. */

${loops.point_basics("")}
% if is_edwards:
STATIC word pt_is_identity(const pt *p)
{
    return fe_is_equal(&p->Y, &p->Z);
}
% else:
/* (0 : 0 : 0), which is what a failed addition gives, is not the identity. */
STATIC word pt_is_identity(const pt *p)
{
    return fe_is_zero(&p->Z) & ~fe_is_zero(&p->Y);
}
% endif

% if model.has_exceptions:
/* r = p + q, for any points. The first law fails only if p - q has order 2, and the second only if p = q. */
STATIC void pt_add(pt *r, const pt *p, const pt *q)
{
    pt by_chord;

    pt_add_chord(&by_chord, p, q);
    pt_add_odd(r, p, q);
    pt_select(r, &by_chord, fe_is_zero(&r->Y) & fe_is_zero(&r->Z));
}
% endif

/* (x, y) must be on the curve. */
STATIC void pt_from_wire(pt *r, const fe *x, const fe *y)
{
% if model.is_wire:
    r->X = *x;
    r->Y = *y;
    r->Z = fe_one;
% elif is_edwards:
    word has_order_2 = fe_is_zero(y);
    pt order2;

    pt_set_identity(&order2);
    fe_neg(&order2.Y, &order2.Y);
    pt_map_from_wire(r, x, y);
    pt_select(r, &order2, has_order_2);
% else:
    pt_map_from_wire(r, x, y);
% endif
}

/* (r.X : r.Y : r.Z) = p, on the curve of the wire. */
STATIC void pt_to_wire(pt *r, const pt *p)
{
% if model.is_wire:
    *r = *p;
% elif is_edwards:
    word has_order_2;

    pt_map_to_wire(r, p);
    has_order_2 = fe_is_zero(&r->Y);
    fe_select(&r->X, &fe_order2_x, has_order_2);
    fe_select(&r->Z, &fe_one, has_order_2);
% else:
    pt_map_to_wire(r, p);
% endif
}

/* The same, with Z inverted. That is how the wire_ functions take a point. */
STATIC void wire_from_pt(pt *r, const pt *p)
{
    pt_to_wire(r, p);
    fe_invert(&r->Z, &r->Z);
}

/* x, or zeros at infinity. */
STATIC void wire_encode_x(uint8_t out[FIELD_BYTES], const pt *wire)
{
    fe x;

    fe_mul(&x, &wire->X, &wire->Z);
    fe_to_bytes(out, &x);
}

/* The uncompressed encoding, or zeros at infinity. */
STATIC void wire_encode(uint8_t out[POINT_BYTES], const pt *wire)
{
    fe y;

    out[0] = (uint8_t)(4 & ~fe_is_zero(&wire->Z));
    wire_encode_x(out + 1, wire);
    fe_mul(&y, &wire->Y, &wire->Z);
    fe_to_bytes(out + 1 + FIELD_BYTES, &y);
}

STATIC void wire_x_mod_order(sc *r, const pt *wire)
{
    uint8_t x[FIELD_BYTES];

    wire_encode_x(x, wire);
    sc_reduce(r, x, sizeof x, 0);
}

STATIC void pt_encode(uint8_t out[POINT_BYTES], const pt *p)
{
    pt wire;

    wire_from_pt(&wire, p);
    wire_encode(out, &wire);
}

/* Reads a SEC 1 encoding. Returns 0 unless it is that of a finite point of the curve. */
STATIC int wire_decode_vartime(fe *x, fe *y, const uint8_t *in, size_t len)
{
    int is_compressed = len == 1 + FIELD_BYTES && (in[0] == 2 || in[0] == 3);
    fe y_squared, check;

    if (!is_compressed && !(len == POINT_BYTES && in[0] == 4))
        return 0;
    if (!fe_decode_vartime(x, in + 1))
        return 0;
    fe_y_squared(&y_squared, x);
    if (is_compressed) {
        if (!fe_sqrt_vartime(y, &y_squared))
            return 0;
        if ((fe_is_odd(y) ^ in[0]) & 1)
            fe_neg(y, y);
        return !((fe_is_odd(y) ^ in[0]) & 1); /* y = 0 has no odd form. */
    }
    if (!fe_decode_vartime(y, in + 1 + FIELD_BYTES))
        return 0;
    fe_sqr(&check, y);
    return fe_is_equal(&check, &y_squared) != 0;
}

STATIC int pt_decode_vartime(pt *r, const uint8_t *in, size_t len)
{
    fe x, y;

    if (!wire_decode_vartime(&x, &y, in, len))
        return 0;
    pt_from_wire(r, &x, &y);
    return 1;
}

/* r = p's x on the wire, modulo q. */
STATIC void pt_x_mod_order(sc *r, const pt *p)
{
    pt wire;

    wire_from_pt(&wire, p);
    wire_x_mod_order(r, &wire);
}

% if plan.x_limits:
/* Whether p is finite and its x is r modulo q. Trying each x = r + j q saves an inversion. */
STATIC int pt_x_matches_vartime(const pt *p, const sc *r)
{
    num plain;
    fe x, scaled;
    pt wire;
    size_t j;

    pt_to_wire(&wire, p);
    sc_store(&plain, r);
    if (fe_is_zero(&wire.Z) || !num_is_less(&plain, &num_modulus))
        return 0;
    fe_from_num(&x, &plain);
    for (j = 0; j < ${len(plan.x_limits)} && num_is_less(&plain, &num_x_limits[j]); j++) {
        fe_mul(&scaled, &x, &wire.Z);
        if (fe_is_equal(&scaled, &wire.X))
            return 1;
        fe_add(&x, &x, &fe_order);
    }
    return 0;
}
% else:
/* Whether p is finite and its x is r modulo q. */
STATIC int pt_x_matches_vartime(const pt *p, const sc *r)
{
    sc x;

    pt_x_mod_order(&x, p);
    return !pt_is_identity(p) && sc_is_equal(&x, r);
}
% endif
