/* ${notice} */

/* The EC_KEY_METHOD. It sees every curve, and passes to OpenSSL's own whatever the generated code does not take. */

#include "engine.h"

#define BYTES(curve) ((int)(curve)->private_bytes)

static EC_KEY_METHOD *method;
static EC_GROUP *groups[CURVE_COUNT]; /* OpenSSL's own, for the curves that are served. */

static int (*builtin_keygen)(EC_KEY *);
static int (*builtin_derive)(unsigned char **, size_t *, const EC_POINT *, const EC_KEY *);
static ECDSA_SIG *(*builtin_sign)(const unsigned char *, int, const BIGNUM *, const BIGNUM *, EC_KEY *);
static int (*builtin_verify)(const unsigned char *, int, const ECDSA_SIG *, EC_KEY *);

/* A group keeps its name when it is given another generator, so the name is not enough. `scratch` may be NULL. */
static const Curve *curve_for(const EC_KEY *key, Operation operation, BN_CTX *scratch)
{
    const EC_GROUP *group = EC_KEY_get0_group(key);

    for (size_t i = 0; group != NULL && i < CURVE_COUNT; i++)
        if (groups[i] != NULL && EC_GROUP_get_curve_name(groups[i]) == EC_GROUP_get_curve_name(group))
            return curves[i].serves[operation] && !IS_FIPS_ENABLED() && EC_GROUP_cmp(groups[i], group, scratch) == 0
                && pass_self_test(&curves[i]) ? &curves[i] : NULL;
    return NULL;
}

/* The caller wipes priv, even after a failure. */
static int read_private(const Curve *curve, uint8_t *priv, const EC_KEY *key)
{
    const BIGNUM *number = EC_KEY_get0_private_key(key);

    return number != NULL && !BN_is_negative(number) && BN_bn2binpad(number, priv, BYTES(curve)) == BYTES(curve)
        && is_private_key(curve, priv);
}

/* Encoding a point costs OpenSSL an inversion on some curves, even if Z is 1, as it is for any key that was read. */
static int read_point(const Curve *curve, uint8_t *out, const EC_KEY *key, const EC_POINT *point)
{
    const EC_GROUP *group = EC_KEY_get0_group(key);
    BIGNUM *x = BN_new(), *y = BN_new(), *z = BN_new();
    int len = (int)curve->field_bytes;
    int ok = point != NULL && x != NULL && y != NULL && z != NULL
        && EC_POINT_get_Jprojective_coordinates_GFp(group, point, x, y, z, NULL) && !BN_is_zero(z)
        && (BN_is_one(z) || EC_POINT_get_affine_coordinates(group, point, x, y, NULL))
        && BN_bn2binpad(x, out + 1, len) == len && BN_bn2binpad(y, out + 1 + len, len) == len;

    out[0] = POINT_CONVERSION_UNCOMPRESSED;
    BN_free(x);
    BN_free(y);
    BN_free(z);
    return ok;
}

static int generate(const Curve *curve, EC_KEY *key, BN_CTX *scratch)
{
    uint8_t pub[MAX_PUBLIC_BYTES], priv[MAX_PRIVATE_BYTES];
    EC_POINT *point = EC_POINT_new(EC_KEY_get0_group(key));
    int ok;

    trace_call(curve, KEYGEN);
    ok = point != NULL && curve->keypair(pub, priv) == ECCGEN_OK
        && EC_POINT_oct2point(EC_KEY_get0_group(key), point, pub, curve->public_bytes, scratch)
        && EC_KEY_oct2priv(key, priv, curve->private_bytes) && EC_KEY_set_public_key(key, point);
    wipe_secret(priv, sizeof priv);
    EC_POINT_free(point);
    return ok;
}

static int keygen(EC_KEY *key)
{
    BN_CTX *scratch = BN_CTX_new();
    const Curve *curve = curve_for(key, KEYGEN, scratch);
    int ok = curve != NULL ? generate(curve, key, scratch) : builtin_keygen(key);

    BN_CTX_free(scratch);
    return ok;
}

static int derive(unsigned char **out, size_t *out_len, const EC_POINT *peer, const EC_KEY *key)
{
    const Curve *curve = curve_for(key, DERIVE, NULL);
    uint8_t pub[MAX_PUBLIC_BYTES], priv[MAX_PRIVATE_BYTES], shared[MAX_FIELD_BYTES];
    int ok;

    if (curve != NULL && read_private(curve, priv, key) && read_point(curve, pub, key, peer)) {
        trace_call(curve, DERIVE);
        *out_len = curve->field_bytes;
        ok = curve->derive(shared, priv, pub, curve->public_bytes) == ECCGEN_OK
            && (*out = OPENSSL_memdup(shared, *out_len)) != NULL;
    } else {
        ok = builtin_derive(out, out_len, peer, key);
    }
    wipe_secret(priv, sizeof priv);
    wipe_secret(shared, sizeof shared);
    return ok;
}

/* A caller that has prepared its own nonce gets OpenSSL's code. */
static ECDSA_SIG *sign(const unsigned char *digest, int len, const BIGNUM *nonce_inverse, const BIGNUM *r, EC_KEY *key)
{
    const Curve *curve = curve_for(key, SIGN, NULL);
    uint8_t priv[MAX_PRIVATE_BYTES], rs[2 * MAX_PRIVATE_BYTES];
    ECDSA_SIG *signature;

    if (curve != NULL && len >= 0 && (nonce_inverse == NULL || r == NULL) && read_private(curve, priv, key)) {
        trace_call(curve, SIGN);
        signature = curve->sign(rs, priv, digest, (size_t)len) == ECCGEN_OK ? signature_from_bytes(curve, rs) : NULL;
    } else {
        signature = builtin_sign(digest, len, nonce_inverse, r, key);
    }
    wipe_secret(priv, sizeof priv);
    return signature;
}

static int verify(const unsigned char *digest, int len, const ECDSA_SIG *signature, EC_KEY *key)
{
    const Curve *curve = curve_for(key, VERIFY, NULL);
    uint8_t pub[MAX_PUBLIC_BYTES], rs[2 * MAX_PRIVATE_BYTES];

    if (curve == NULL || len < 0 || signature == NULL || !read_point(curve, pub, key, EC_KEY_get0_public_key(key)))
        return builtin_verify(digest, len, signature, key);
    trace_call(curve, VERIFY);
    return signature_to_bytes(curve, rs, signature)
        && curve->verify(rs, pub, curve->public_bytes, digest, (size_t)len) == ECCGEN_OK;
}

/* OpenSSL's outer functions handle DER, and then call the inner ones that are set here. */
static EC_KEY_METHOD *new_method(void)
{
    EC_KEY_METHOD *made = EC_KEY_METHOD_new(EC_KEY_OpenSSL());
    int (*sign_der)(
        int, const unsigned char *, int, unsigned char *, unsigned *, const BIGNUM *, const BIGNUM *, EC_KEY *);
    int (*prepare_nonce)(EC_KEY *, BN_CTX *, BIGNUM **, BIGNUM **);
    int (*verify_der)(int, const unsigned char *, int, const unsigned char *, int, EC_KEY *);

    if (made == NULL)
        return NULL;
    EC_KEY_METHOD_get_keygen(made, &builtin_keygen);
    EC_KEY_METHOD_get_compute_key(made, &builtin_derive);
    EC_KEY_METHOD_get_sign(made, &sign_der, &prepare_nonce, &builtin_sign);
    EC_KEY_METHOD_get_verify(made, &verify_der, &builtin_verify);
    EC_KEY_METHOD_set_keygen(made, keygen);
    EC_KEY_METHOD_set_compute_key(made, derive);
    EC_KEY_METHOD_set_sign(made, sign_der, prepare_nonce, sign);
    EC_KEY_METHOD_set_verify(made, verify_der, verify);
    return made;
}

/* The method and the groups are made once, and last as long as the process. */
int bind_ec(ENGINE *engine)
{
    int wanted = 0;

    for (size_t i = 0; i < CURVE_COUNT; i++) {
        if (curves[i].family != FAMILY_EC || !serves_anything(&curves[i]))
            continue;
        if (groups[i] == NULL && (groups[i] = EC_GROUP_new_by_curve_name(OBJ_sn2nid(curves[i].name))) == NULL)
            return 0;
        wanted = 1;
    }
    return !wanted || ((method != NULL || (method = new_method()) != NULL) && ENGINE_set_EC(engine, method));
}
