/* ${notice} */

/*
 * An EC_METHOD over generated code. Groups and points are those of EC_GFp_mont_method, and the generic code
 * serves whatever the generated code was not made for.
 */

#include "internal/deprecated.h"

#include <openssl/err.h>
#include "crypto/bn.h"
#include "internal/nelem.h"
#include "ec_local.h"
#include "eccgen/curves.h"

#define MAX_SIGN_ATTEMPTS 8

static int has_parameters(const eccgen_curve *curve, const BIGNUM *const numbers[ECCGEN_PARAMETERS])
{
    uint8_t bytes[ECCGEN_NUMBER_ROOM];
    int i, len = curve->parameter_bytes;

    for (i = 0; i < ECCGEN_PARAMETERS; i++)
        if (BN_bn2binpad(numbers[i], bytes, len) != len || memcmp(bytes, curve->parameters + i * len, len) != 0)
            return 0;
    return 1;
}

/*
 * The generated code for this group, or NULL. A group keeps its method and its name when it gets another
 * generator or equation, so the parameters are compared on every call.
 */
static const eccgen_curve *curve_of(const EC_GROUP *group, BN_CTX *ctx)
{
    const eccgen_curve *found = NULL;
    const BIGNUM *numbers[ECCGEN_PARAMETERS];
    BIGNUM *a, *b, *x, *y;
    size_t i;

    if (group->generator == NULL || EC_POINT_is_at_infinity(group, group->generator))
        return NULL;
    BN_CTX_start(ctx);
    numbers[0] = group->field;
    numbers[1] = a = BN_CTX_get(ctx);
    numbers[2] = b = BN_CTX_get(ctx);
    numbers[3] = x = BN_CTX_get(ctx);
    numbers[4] = y = BN_CTX_get(ctx);
    numbers[5] = group->order;
    if (y != NULL && EC_GROUP_get_curve(group, NULL, a, b, ctx)
        && EC_POINT_get_affine_coordinates(group, group->generator, x, y, ctx))
        for (i = 0; found == NULL && i < OSSL_NELEM(eccgen_curves); i++)
            if (BN_num_bytes(group->field) == eccgen_curves[i].group.field_bytes
                && has_parameters(&eccgen_curves[i], numbers))
                found = &eccgen_curves[i];
    BN_CTX_end(ctx);
    return found;
}

static int eccgen_points_mul(const EC_GROUP *group, EC_POINT *r, const BIGNUM *scalar, size_t num,
                             const EC_POINT *points[], const BIGNUM *scalars[], BN_CTX *ctx)
{
    const eccgen_curve *curve = curve_of(group, ctx);
    int ok;

    if (curve == NULL || num > 1 || (num == 0 && scalar == NULL))
        return ossl_ec_wNAF_mul(group, r, scalar, num, points, scalars, ctx);
    if (num == 0)
        ok = eccgen_multiply(&curve->group, group, r, scalar, NULL, NULL, 0, ctx);
    else
        ok = eccgen_combine(&curve->group, group, r, scalar, points[0], scalars[0], ctx);
    if (!ok)
        ERR_raise(ERR_LIB_EC, EC_R_POINT_ARITHMETIC_FAILURE);
    return ok;
}

/* As ec_lib.c does for a method with no inverse of its own. */
static int invert_by_fermat(const EC_GROUP *group, BIGNUM *r, const BIGNUM *x, BN_CTX *ctx)
{
    BIGNUM *exponent;
    int ok;

    BN_CTX_start(ctx);
    ok = group->mont_data != NULL && (exponent = BN_CTX_get(ctx)) != NULL
         && BN_copy(exponent, group->order) != NULL && BN_sub_word(exponent, 2)
         && bn_mod_exp_mont_fixed_top(r, x, exponent, group->order, ctx, group->mont_data);
    BN_CTX_end(ctx);
    return ok;
}

static int eccgen_field_inverse_mod_ord(const EC_GROUP *group, BIGNUM *r, const BIGNUM *x, BN_CTX *ctx)
{
    uint8_t k[ECCGEN_NUMBER_ROOM];
    const eccgen_curve *curve;
    BN_CTX *own_ctx = NULL;
    int ok;

    if (ctx == NULL && (ctx = own_ctx = BN_CTX_secure_new_ex(group->libctx)) == NULL)
        return 0;
    if ((curve = curve_of(group, ctx)) == NULL)
        ok = invert_by_fermat(group, r, x, ctx);
    else
        ok = eccgen_write_scalar(k, curve->group.scalar_bytes, x, group, 1, ctx)
             && curve->invert_scalar(k, k) == ECCGEN_OK && BN_bin2bn(k, curve->group.scalar_bytes, r) != NULL;
    OPENSSL_cleanse(k, sizeof k);
    eccgen_wipe_registers();
    BN_CTX_free(own_ctx);
    return ok;
}

/* OpenSSL's hedged generator draws the nonce, in the key's library context and at a fixed width. */
static int sign(const eccgen_curve *curve, uint8_t *rs, const unsigned char *dgst, int dgst_len, const EC_KEY *key,
                BN_CTX *ctx)
{
    uint8_t priv[ECCGEN_NUMBER_ROOM], nonce[ECCGEN_NUMBER_ROOM];
    int len = curve->group.scalar_bytes, status = ECCGEN_BAD_ARGUMENT, attempt;
    BIGNUM *k = BN_secure_new();

    if (k != NULL && eccgen_write_scalar(priv, len, key->priv_key, key->group, 1, ctx)) {
        BN_set_flags(k, BN_FLG_CONSTTIME);
        for (attempt = 0; attempt < MAX_SIGN_ATTEMPTS && status == ECCGEN_BAD_ARGUMENT; attempt++) {
            if (!ossl_bn_gen_dsa_nonce_fixed_top(k, key->group->order, key->priv_key, dgst, dgst_len, ctx)
                || BN_bn2binpad(k, nonce, len) != len)
                break;
            status = curve->sign(rs, priv, dgst, dgst_len, nonce);
        }
    }
    BN_clear_free(k);
    OPENSSL_cleanse(priv, sizeof priv);
    OPENSSL_cleanse(nonce, sizeof nonce);
    eccgen_wipe_registers();
    return status;
}

static ECDSA_SIG *signature_from_bytes(const uint8_t *rs, int len)
{
    ECDSA_SIG *sig = ECDSA_SIG_new();

    if (sig != NULL && (sig->r = BN_bin2bn(rs, len, NULL)) != NULL
        && (sig->s = BN_bin2bn(rs + len, len, NULL)) != NULL)
        return sig;
    ECDSA_SIG_free(sig);
    return NULL;
}

/* The generic code takes a nonce from ECDSA_sign_setup or a key above the order, and reports missing parts. */
static ECDSA_SIG *eccgen_ecdsa_sign_sig(const unsigned char *dgst, int dgst_len, const BIGNUM *kinv,
                                        const BIGNUM *r, EC_KEY *key)
{
    uint8_t rs[2 * ECCGEN_NUMBER_ROOM];
    const eccgen_curve *curve = NULL;
    int status = ECCGEN_BAD_KEY;
    BN_CTX *ctx = BN_CTX_secure_new_ex(key->libctx);

    if (ctx != NULL && (kinv == NULL || r == NULL) && key->priv_key != NULL && dgst != NULL && dgst_len >= 0
        && (curve = curve_of(key->group, ctx)) != NULL)
        status = sign(curve, rs, dgst, dgst_len, key, ctx);
    BN_CTX_free(ctx);
    if (status == ECCGEN_BAD_KEY)
        return ossl_ecdsa_simple_sign_sig(dgst, dgst_len, kinv, r, key);
    if (status == ECCGEN_OK)
        return signature_from_bytes(rs, curve->group.scalar_bytes);
    ERR_raise(ERR_LIB_EC, EC_R_RANDOM_NUMBER_GENERATION_FAILED);
    return NULL;
}

static int write_half(uint8_t *out, int len, const BIGNUM *half)
{
    return !BN_is_negative(half) && BN_bn2binpad(half, out, len) == len;
}

/*
 * The generic code has the last word on all but a good signature, so verdicts and error codes stay OpenSSL's.
 * It also takes the curves with a cofactor, where the core would insist on a key of prime order.
 */
static int eccgen_ecdsa_verify_sig(const unsigned char *dgst, int dgst_len, const ECDSA_SIG *sig, EC_KEY *key)
{
    uint8_t rs[2 * ECCGEN_NUMBER_ROOM], pub[ECCGEN_POINT_ROOM];
    const eccgen_curve *curve;
    BN_CTX *ctx = BN_CTX_new_ex(key->libctx);
    int is_good = 0;

    if (ctx != NULL && sig != NULL && key->pub_key != NULL && dgst_len >= 0
        && (curve = curve_of(key->group, ctx)) != NULL && curve->group.cofactor == 1) {
        size_t pub_len = eccgen_write_point(pub, key->pub_key, key->group, ctx);
        int len = curve->group.scalar_bytes;

        is_good = pub_len != 0 && write_half(rs, len, sig->r) && write_half(rs + len, len, sig->s)
                  && curve->verify(rs, pub, pub_len, dgst, dgst_len) == ECCGEN_OK;
    }
    BN_CTX_free(ctx);
    return is_good ? 1 : ossl_ecdsa_simple_verify_sig(dgst, dgst_len, sig, key);
}

const EC_METHOD *${method}(void)
{
    static const EC_METHOD method = {
        EC_FLAGS_DEFAULT_OCT,
        NID_X9_62_prime_field,
% for slot, function in slots.items():
        ${function},${f" /* {slot} */" * (function == "0")}
% endfor
    };

    return &method;
}
