<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

/* ECDSA (SEC 1, section 4.1). */

/* e = the leftmost ORDER_BITS bits of the digest, modulo q. */
static void ecdsa_read_digest(sc *e, const uint8_t *digest, size_t len)
{
    if (len < SCALAR_BYTES)
        sc_reduce(e, digest, len, 0);
    else
        sc_reduce(e, digest, SCALAR_BYTES, 8 * SCALAR_BYTES - ORDER_BITS);
}

/* s = (e + r d)/k, given the inverse of k. */
static int ecdsa_respond(uint8_t rs[2 * SCALAR_BYTES], const sc *d, const sc *e, const sc *r, const sc *inverse)
{
    sc s;

    sc_mul(&s, r, d);
    sc_add(&s, &s, e);
    sc_mul(&s, &s, inverse);
    return signature_encode(rs, r, &s);
}

/* r = x([k]G). */
static int ecdsa_sign(uint8_t rs[2 * SCALAR_BYTES], const sc *d, const sc *e, const sc *k)
{
    sc r, inverse = *k;
    pt point;

    group_mul_base(&point, k);
    pt_to_wire(&point, &point);
    invert_pair(&point.Z, &inverse);
    wire_x_mod_order(&r, &point);
    return ecdsa_respond(rs, d, e, &r, &inverse);
}

static const signer ecdsa = {ecdsa_sign, 'E'};

% if profile.draws_secrets:
OUTLINE int ecdsa_sign_digest(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t digest_len)
{
    sc e;

    ecdsa_read_digest(&e, digest, digest_len);
    return sign_hedged(&ecdsa, rs, priv, &e);
}

${exports.export("ecdsa_sign", "ecdsa_sign_digest")}

OUTLINE int ecdsa_sign_rfc6979_digest(
    uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t digest_len, eccgen_hash hash)
{
    sc e;

    ecdsa_read_digest(&e, digest, digest_len);
    return sign_rfc6979(&ecdsa, rs, priv, &e, hash);
}

${exports.export("ecdsa_sign_rfc6979", "ecdsa_sign_rfc6979_digest")}
% endif

OUTLINE int ecdsa_sign_with_nonce_digest(
    uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t digest_len, const uint8_t *nonce)
{
    sc e;

    ecdsa_read_digest(&e, digest, digest_len);
    return sign_with_nonce(&ecdsa, rs, priv, &e, nonce);
}

${exports.export("ecdsa_sign_with_nonce", "ecdsa_sign_with_nonce_digest")}

/* Whether x([u1]G + [u2]pub) = x modulo q. Each signature scheme's verification comes down to this. */
STATIC int verify_equation_vartime(const sc *x, const sc *u1, const sc *u2, const pt *pub)
{
% if model.endomorphism:
    num scalars[2];
    pt points[2], sum;

    split_vartime(scalars, points, u2, pub);
    group_combine_vartime(&sum, u1, scalars, points, 2);
% else:
    num scalar;
    pt sum;

    sc_store(&scalar, u2);
    group_combine_vartime(&sum, u1, &scalar, pub, 1);
% endif
    return pt_x_matches_vartime(&sum, x) ? ECCGEN_OK : ECCGEN_BAD_SIGNATURE;
}

/* That equation, with u1 and u2 yet to be divided. */
typedef struct {
    pt pub;
    sc x, u1, u2, divisor;
} equation;

STATIC int divide_and_verify_vartime(equation *claim)
{
    sc_invert(&claim->divisor, &claim->divisor);
    sc_mul(&claim->u1, &claim->u1, &claim->divisor);
    sc_mul(&claim->u2, &claim->u2, &claim->divisor);
    return verify_equation_vartime(&claim->x, &claim->u1, &claim->u2, &claim->pub);
}

/* x([e/s]G + [r/s]pub) = r. */
static int ecdsa_read_equation(
    equation *r, const uint8_t *rs, const uint8_t *pub, size_t pub_len, const uint8_t *digest, size_t digest_len)
{
    if (!group_decode_key_vartime(&r->pub, pub, pub_len))
        return ECCGEN_BAD_POINT;
    if (!signature_decode(&r->x, &r->divisor, rs))
        return ECCGEN_BAD_SIGNATURE;
    ecdsa_read_digest(&r->u1, digest, digest_len);
    r->u2 = r->x;
    return ECCGEN_OK;
}

${exports.define_public("ecdsa_verify")}
{
    equation claim;
    int status = ecdsa_read_equation(&claim, rs, pub, pub_len, digest, digest_len);

    return status == ECCGEN_OK ? divide_and_verify_vartime(&claim) : status;
}
