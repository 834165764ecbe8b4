<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

/* GOST R 34.10-2012 signatures (RFC 7091) and VKO key agreement (RFC 7836, section 4.3). */

/* e = the digest modulo q, or 1 in the place of 0. */
static void gost_read_digest(sc *e, const uint8_t *digest, size_t len)
{
    sc_from_little(e, digest, len);
    sc_select(e, &sc_one, sc_is_zero(e));
}

/* s = r d + k e. */
static int gost_respond(uint8_t rs[2 * SCALAR_BYTES], const sc *d, const sc *e, const sc *k, const sc *r)
{
    sc s, ke;

    sc_mul(&s, r, d);
    sc_mul(&ke, k, e);
    sc_add(&s, &s, &ke);
    return signature_encode(rs, r, &s);
}

/* r = x([k]G). */
static int gost_sign(uint8_t rs[2 * SCALAR_BYTES], const sc *d, const sc *e, const sc *k)
{
    sc r;
    pt point;

    group_mul_base(&point, k);
    pt_x_mod_order(&r, &point);
    return gost_respond(rs, d, e, k, &r);
}

static const signer gost = {gost_sign, 'G'};

OUTLINE int gost_sign_digest(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t digest_len)
{
    sc e;

    gost_read_digest(&e, digest, digest_len);
    return sign_hedged(&gost, rs, priv, &e);
}

${exports.export("gost_sign", "gost_sign_digest")}

OUTLINE int gost_sign_with_nonce_digest(
    uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t digest_len, const uint8_t *nonce)
{
    sc e;

    gost_read_digest(&e, digest, digest_len);
    return sign_with_nonce(&gost, rs, priv, &e, nonce);
}

${exports.export("gost_sign_with_nonce", "gost_sign_with_nonce_digest")}

/* x([s/e]G - [r/e]pub) = r. */
static int gost_read_equation(
    equation *r, const uint8_t *rs, const uint8_t *pub, size_t pub_len, const uint8_t *digest, size_t digest_len)
{
    if (!group_decode_key_vartime(&r->pub, pub, pub_len))
        return ECCGEN_BAD_POINT;
    if (!signature_decode(&r->x, &r->u1, rs))
        return ECCGEN_BAD_SIGNATURE;
    gost_read_digest(&r->divisor, digest, digest_len);
    sc_neg(&r->u2, &r->x);
    return ECCGEN_OK;
}

${exports.define_public("gost_verify")}
{
    equation claim;
    int status = gost_read_equation(&claim, rs, pub, pub_len, digest, digest_len);

    return status == ECCGEN_OK ? divide_and_verify_vartime(&claim) : status;
}

/* r = ukm modulo q. Only 0 itself counts as 1, and no other multiple of q. */
static void gost_read_ukm(sc *r, const uint8_t *ukm, size_t len)
{
    word any = 0;
    size_t i;

    for (i = 0; i < len; i++)
        any |= ukm[i];
    sc_from_little(r, ukm, len);
    sc_select(r, &sc_one, mask_if_equal(any, 0));
}

static int gost_vko_read(
    num *scalar, pt *point, const uint8_t *priv, const uint8_t *peer, size_t peer_len, const uint8_t *ukm,
    size_t ukm_len)
{
    sc d, factor;

    if (!sc_decode(&d, priv))
        return ECCGEN_BAD_KEY;
    gost_read_ukm(&factor, ukm, ukm_len);
    /* The caller fails on it, and it says nothing of the key. */
    if (declassify(sc_is_zero(&factor)))
        return ECCGEN_BAD_ARGUMENT;
    /* The cofactor goes into the point, where the reduction modulo q cannot undo it. */
    if (!group_decode_peer_vartime(point, peer, peer_len))
        return ECCGEN_BAD_POINT;
    sc_mul(&d, &d, &factor);
    sc_store(scalar, &d);
    return ECCGEN_OK;
}

OUTLINE int gost_vko(
    uint8_t *shared, const uint8_t *priv, const uint8_t *peer, size_t peer_len, const uint8_t *ukm, size_t ukm_len)
{
    num scalar;
    pt point;
    int status = gost_vko_read(&scalar, &point, priv, peer, peer_len, ukm, ukm_len);

    if (status == ECCGEN_OK) {
        group_mul(&point, &scalar, ORDER_BITS, &point);
        pt_encode(shared, &point);
    }
    return status;
}

${exports.export("gost_vko")}
