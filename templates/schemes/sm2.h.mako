<%namespace name="exports" file="exports.mako"/>\
<%!
    from eccgen.codegen.text import wrap
    from eccgen.plan.schemes import encode_sm2_parameters
%>\
/* ${notice} */

/* SM2 signatures (GB/T 32918.2). */

#define SM3_BYTES 32

/* digest = SM3(Z_A || msg), where Z_A = SM3(the ID's length in bits || ID || a || b || G || pub). */
OUTLINE int sm2_digest(
    uint8_t *digest, const uint8_t *pub, size_t pub_len, const uint8_t *id, size_t id_len,
    const uint8_t *msg, size_t msg_len)
{
    static const uint8_t parameters[4 * FIELD_BYTES] = {
${wrap(", ".join(f"{byte:#04x}" for byte in encode_sm2_parameters(curve)), "        ")}
    };
    uint8_t id_bits[2], point[POINT_BYTES], z[SM3_BYTES];
    eccgen_bytes parts[4];

    if (id_len > 0xffff / 8)
        return ECCGEN_BAD_ARGUMENT;
    if (recode_vartime(point, POINT_BYTES, pub, pub_len) != ECCGEN_OK)
        return ECCGEN_BAD_POINT;
    id_bits[0] = (uint8_t)(8 * id_len >> 8);
    id_bits[1] = (uint8_t)(8 * id_len);
    parts[0] = bytes_at(id_bits, sizeof id_bits);
    parts[1] = bytes_at(id, id_len);
    parts[2] = bytes_at(parameters, sizeof parameters);
    parts[3] = bytes_at(point + 1, 2 * FIELD_BYTES);
    if (!eccgen_host_hash(ECCGEN_SM3, z, SM3_BYTES, parts, 4))
        return ECCGEN_HOST_FAILURE;
    parts[0] = bytes_at(z, sizeof z);
    parts[1] = bytes_at(msg, msg_len);
    return eccgen_host_hash(ECCGEN_SM3, digest, SM3_BYTES, parts, 2) ? ECCGEN_OK : ECCGEN_HOST_FAILURE;
}

${exports.export("sm2_digest")}

/* Signing divides by 1 + d, which rules out the key q - 1. That much is public: the caller fails on it. */
OUTLINE int sm2_takes_key(const uint8_t *priv)
{
    sc d;

    if (!sc_decode(&d, priv))
        return 0;
    sc_add(&d, &d, &sc_one);
    return !declassify(sc_is_zero(&d));
}

static void sm2_read_digest(sc *e, const uint8_t digest[SM3_BYTES])
{
    sc_reduce(e, digest, SM3_BYTES, 0);
}

/* r = e + x and s = (k - r d)/(1 + d), which is (k + r)/(1 + d) - r, given the inverse of 1 + d. */
static int sm2_respond(uint8_t rs[2 * SCALAR_BYTES], const sc *e, const sc *k, const sc *x, const sc *inverse)
{
    sc r, s;

    sc_add(&r, x, e);
    sc_add(&s, k, &r);
    /* Such a nonce is thrown away, so it may show. */
    if (declassify(sc_is_zero(&s)))
        return 0;
    sc_mul(&s, &s, inverse);
    sc_sub(&s, &s, &r);
    return signature_encode(rs, &r, &s);
}

/* x = x([k]G). */
static int sm2_sign(uint8_t rs[2 * SCALAR_BYTES], const sc *d, const sc *e, const sc *k)
{
    sc x, inverse;
    pt point;

    group_mul_base(&point, k);
    pt_to_wire(&point, &point);
    sc_add(&inverse, d, &sc_one);
    invert_pair(&point.Z, &inverse);
    wire_x_mod_order(&x, &point);
    return sm2_respond(rs, e, k, &x, &inverse);
}

static const signer sm2 = {sm2_sign, 'S'};

OUTLINE int sm2_sign_digest(uint8_t *rs, const uint8_t *priv, const uint8_t *digest)
{
    sc e;

    sm2_read_digest(&e, digest);
    return sm2_takes_key(priv) ? sign_hedged(&sm2, rs, priv, &e) : ECCGEN_BAD_KEY;
}

${exports.export("sm2_sign", "sm2_sign_digest")}

OUTLINE int sm2_sign_with_nonce_digest(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, const uint8_t *nonce)
{
    sc e;

    sm2_read_digest(&e, digest);
    return sm2_takes_key(priv) ? sign_with_nonce(&sm2, rs, priv, &e, nonce) : ECCGEN_BAD_KEY;
}

${exports.export("sm2_sign_with_nonce", "sm2_sign_with_nonce_digest")}

/* x([s]G + [r + s]pub) = r - e. */
static int sm2_read_equation(equation *r, const uint8_t *rs, const uint8_t *pub, size_t pub_len, const uint8_t *digest)
{
    sc e;

    if (!group_decode_key_vartime(&r->pub, pub, pub_len))
        return ECCGEN_BAD_POINT;
    if (!signature_decode(&r->x, &r->u1, rs))
        return ECCGEN_BAD_SIGNATURE;
    sc_add(&r->u2, &r->x, &r->u1);
    sm2_read_digest(&e, digest);
    sc_sub(&r->x, &r->x, &e);
    r->divisor = sc_one;
    return sc_is_zero(&r->u2) ? ECCGEN_BAD_SIGNATURE : ECCGEN_OK;
}

${exports.define_public("sm2_verify")}
{
    equation claim;
    int status = sm2_read_equation(&claim, rs, pub, pub_len, digest);

    return status == ECCGEN_OK ? verify_equation_vartime(&claim.x, &claim.u1, &claim.u2, &claim.pub) : status;
}
