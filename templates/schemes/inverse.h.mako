<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

/* The inverse modulo q, for a host that has signature schemes of its own. */

OUTLINE int invert_scalar(uint8_t *out, const uint8_t *k)
{
    sc scalar;

    sc_reduce(&scalar, k, SCALAR_BYTES, 0);
    sc_invert(&scalar, &scalar);
    sc_to_bytes(out, &scalar);
    return ECCGEN_OK;
}

${exports.export("invert_scalar")}
