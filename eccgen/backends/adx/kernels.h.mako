<%namespace name="loops" file="/curve/loops.mako"/>\
<% names = model.coordinates %>\
/* ${notice} */

/* Point multiplication with MULX and ADX: the loops of mul.h, on saturated limbs.
 *
 * Projective coordinates have no fixed scale, so they pass between back ends with no change of Montgomery form. */

/* r = a if mask is set. */
XINLINE void xfe_select(xfe *r, const xfe *a, word mask)
{
% for i in range(len(backend.fe.stored.box)):
    r->v[${i}] ^= (r->v[${i}] ^ a->v[${i}]) & mask;
% endfor
}

XSTATIC word xfe_is_zero(const xfe *a)
{
% if backend.fe.stored.canonical:
    return mask_if_equal(${" | ".join(f"a->v[{i}]" for i in range(len(backend.fe.stored.box)))}, 0);
% else:
    num plain;

    xfe_store(&plain, a);
    return num_is_zero(&plain);
% endif
}

% for to, source in (("xfe", "fe"), ("fe", "xfe")):
/* r = a, up to a fixed factor. */
XOUTLINE void ${to}_from_${source}(${to} *r, const ${source} *a)
{
    num plain;

    ${source}_store(&plain, a);
    ${to}_load(r, &plain);
}

% endfor
% for to, source in (("x", ""), ("", "x")):
XSTATIC void ${to}pt_from_${source}pt(${to}pt *r, const ${source}pt *p)
{
% for name in names:
    ${to}fe_from_${source}fe(&r->${name}, &p->${name});
% endfor
}

% endfor
${loops.point_basics("x")}
${loops.scalar_loops(backend)}
XOUTLINE void adx_mul_base(pt *r, const sc *k)
{
    xpt product;

    xcomb_sum(&product, k);
    pt_from_xpt(r, &product);
}

XOUTLINE void adx_mul(pt *r, const num *k, size_t bits, const pt *p)
{
    xpt point;

    xpt_from_pt(&point, p);
    xpt_mul(&point, k, bits, &point);
    pt_from_xpt(r, &point);
}

XOUTLINE void adx_combine_vartime(pt *r, const sc *k_base, const num *k, const pt *p, size_t terms)
{
    xpt points[MAX_TERMS], sum;
    size_t j;

    for (j = 0; j < terms; j++)
        xpt_from_pt(&points[j], &p[j]);
    xpt_combine_vartime(&sum, k_base, k, points, terms);
    pt_from_xpt(r, &sum);
}
