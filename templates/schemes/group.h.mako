<%namespace name="exports" file="exports.mako"/>\
<%
    any_order = "pt" if model.has_exceptions else "group"
%>\
/* ${notice} */

/* Points from outside: their validation, and the exported multiplications. */

% if model.halving_offset is not None:
/* Whether (x, y) is four times a point, at the price of two square roots. With w = x - fe_order2_x, a point has
 * a half exactly if w is a square other than 0. For either root of w, the half's own w is a square exactly if
 * 2 (w + fe_halving_offset + y/root) is, and that keeps its character when multiplied by w. */
static int wire_is_quadruple_vartime(const fe *x, const fe *y)
{
    fe w, root, test;

    fe_sub(&w, x, &fe_order2_x);
    if (fe_is_zero(&w) || !fe_sqrt_vartime(&root, &w))
        return 0;
    fe_add(&test, &w, &fe_halving_offset);
    fe_mul(&test, &test, &w);
    fe_mul(&root, &root, y);
    fe_add(&test, &test, &root);
    fe_add(&test, &test, &test);
    return fe_sqrt_vartime(&root, &test);
}
% endif

/* Reads a public key: a point of the curve that has order q. */
STATIC int group_decode_key_vartime(pt *r, const uint8_t *in, size_t len)
{
% if curve.cofactor == 1:
    return pt_decode_vartime(r, in, len);
% elif model.halving_offset is not None:
    fe x, y;

    if (!wire_decode_vartime(&x, &y, in, len) || !wire_is_quadruple_vartime(&x, &y))
        return 0;
    pt_from_wire(r, &x, &y);
    return 1;
% else:
    pt multiple;

    if (!pt_decode_vartime(r, in, len))
        return 0;
    group_combine_vartime(&multiple, NULL, &num_order, r, 1);
    return pt_is_identity(&multiple) != 0;
% endif
}

/* Reads a peer's point and multiplies it by the cofactor. Returns 0 if no finite point results. */
STATIC int group_decode_peer_vartime(pt *r, const uint8_t *in, size_t len)
{
% if curve.cofactor == 1:
    return pt_decode_vartime(r, in, len);
% else:
    if (!pt_decode_vartime(r, in, len))
        return 0;
% if curve.cofactor.bit_count() == 1:
    pt_double_times(r, r, ${curve.cofactor.bit_length() - 1});
% else:
    ${any_order}_combine_vartime(r, NULL, &num_cofactor, r, 1);
% endif
    return !pt_is_identity(r);
% endif
}

/* Reads the scalar and the point of an exported multiplication. */
static int read_operands(num *scalar, pt *p, const uint8_t *k, size_t k_len, const uint8_t *point, size_t len)
{
    uint8_t any = 0;
    size_t i;

    if (k_len > NUM_BITS / 8)
        return ECCGEN_BAD_ARGUMENT;
    num_from_bytes(scalar, k, k_len);
    if (pt_decode_vartime(p, point, len))
        return ECCGEN_OK;
    if (len != 1 && len != POINT_BYTES)
        return ECCGEN_BAD_POINT;
    for (i = 0; i < len; i++)
        any |= point[i];
    pt_set_identity(p);
    return any ? ECCGEN_BAD_POINT : ECCGEN_OK;
}

OUTLINE int mul_base(uint8_t *out, const uint8_t *k)
{
    sc scalar;
    pt product;

    sc_reduce(&scalar, k, SCALAR_BYTES, 0);
    group_mul_base(&product, &scalar);
    pt_encode(out, &product);
    return ECCGEN_OK;
}

${exports.export("mul_base")}

OUTLINE int mul_point(uint8_t *out, const uint8_t *k, size_t k_len, const uint8_t *point, size_t point_len)
{
    num scalar;
    pt p;
    int status = read_operands(&scalar, &p, k, k_len, point, point_len);

    if (status == ECCGEN_OK) {
        ${any_order}_mul(&p, &scalar, 8 * k_len, &p);
        pt_encode(out, &p);
    }
    return status;
}

${exports.export("mul", "mul_point")}

${exports.define_public("mul_two_vartime")}
{
    sc base_scalar;
    num scalar;
    pt p;
    int status = read_operands(&scalar, &p, k, k_len, point, point_len);

    if (status != ECCGEN_OK) {
        memset(out, 0, POINT_BYTES);
        return status;
    }
    sc_reduce(&base_scalar, k_base, SCALAR_BYTES, 0);
    ${any_order}_combine_vartime(&p, &base_scalar, &scalar, &p, 1);
    pt_encode(out, &p);
    return ECCGEN_OK;
}
