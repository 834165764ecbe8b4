<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

OUTLINE int tweak_key(uint8_t *out, const uint8_t *priv, const uint8_t *offset)
{
    sc key, addend;

    if (!sc_decode(&key, priv))
        return ECCGEN_BAD_KEY;
    sc_reduce(&addend, offset, SCALAR_BYTES, 0);
    sc_add(&key, &key, &addend);
    sc_to_bytes(out, &key);
    /* The status reveals this bit to the caller. */
    return declassify(sc_is_zero(&key)) ? ECCGEN_BAD_ARGUMENT : ECCGEN_OK;
}

${exports.export("tweak_key")}
