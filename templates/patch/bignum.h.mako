/* ${notice} */

/* Between libcrypto's numbers and points and the core's bytes. Each function returns 1 on success. */

#ifndef ECCGEN_BIGNUM_H
#define ECCGEN_BIGNUM_H

#include <string.h>

#include <openssl/bn.h>
#include <openssl/crypto.h>
#include <openssl/ec.h>

#include "eccgen_wipe.h"

/* Room for any coordinate or scalar, and for any point. */
#define ECCGEN_NUMBER_ROOM ${max(curve.field_bytes for curve in curves) + 1}
#define ECCGEN_POINT_ROOM (2 * ECCGEN_NUMBER_ROOM)

typedef struct {
    int field_bytes, scalar_bytes;
    int cardinality_bytes; /* Of the cofactor times the order. */
    unsigned int cofactor;
    int (*mul_base)(uint8_t *out, const uint8_t *k);
    int (*mul)(uint8_t *out, const uint8_t *k, size_t k_len, const uint8_t *point, size_t point_len);
    int (*mul_two_vartime)(uint8_t *out, const uint8_t *k_base, const uint8_t *k, size_t k_len,
                           const uint8_t *point, size_t point_len);
} eccgen_group;

/* A scalar that is negative or too long is first reduced modulo `factor` times the order, in variable time. */
static int eccgen_write_scalar(uint8_t *out, int len, const BIGNUM *k, const EC_GROUP *group, unsigned int factor,
                               BN_CTX *ctx)
{
    BIGNUM *modulus, *residue;
    int ok;

    if (!BN_is_negative(k) && BN_bn2binpad(k, out, len) == len)
        return 1;
    BN_CTX_start(ctx);
    modulus = BN_CTX_get(ctx);
    residue = BN_CTX_get(ctx);
    ok = residue != NULL && BN_copy(modulus, EC_GROUP_get0_order(group)) != NULL && BN_mul_word(modulus, factor)
         && BN_nnmod(residue, k, modulus, ctx) && BN_bn2binpad(residue, out, len) == len;
    BN_clear(residue);
    BN_CTX_end(ctx);
    return ok;
}

/* Returns the length, or 0. Infinity is one zero byte, to libcrypto and to the core. */
static size_t eccgen_write_point(uint8_t out[ECCGEN_POINT_ROOM], const EC_POINT *point, const EC_GROUP *group,
                                 BN_CTX *ctx)
{
    return EC_POINT_point2oct(group, point, POINT_CONVERSION_UNCOMPRESSED, out, ECCGEN_POINT_ROOM, ctx);
}

/* r = [n]G + [k]q, where n or q may be NULL, and r may be q. With both, it takes variable time. */
static int eccgen_multiply(const eccgen_group *curve, const EC_GROUP *group, EC_POINT *r, const BIGNUM *n,
                           const EC_POINT *q, const uint8_t *k, size_t k_len, BN_CTX *ctx)
{
    uint8_t k_base[ECCGEN_NUMBER_ROOM], point[ECCGEN_POINT_ROOM];
    size_t len = 0;
    int ok = (q == NULL || (len = eccgen_write_point(point, q, group, ctx)) != 0)
             && (n == NULL || eccgen_write_scalar(k_base, curve->scalar_bytes, n, group, 1, ctx));

    if (q == NULL)
        ok = ok && curve->mul_base(point, k_base) == ECCGEN_OK;
    else if (n == NULL)
        ok = ok && curve->mul(point, k, k_len, point, len) == ECCGEN_OK;
    else
        ok = ok && curve->mul_two_vartime(point, k_base, k, k_len, point, len) == ECCGEN_OK;
    ok = ok && EC_POINT_oct2point(group, r, point, point[0] == 0 ? 1 : 1 + 2 * (size_t)curve->field_bytes, ctx);
    OPENSSL_cleanse(k_base, sizeof k_base);
    OPENSSL_cleanse(point, sizeof point);
    eccgen_wipe_registers();
    return ok;
}

/* r = [n]G + [m]q, likewise. q may lie outside the subgroup, so m counts modulo the size of the whole group. */
static int eccgen_combine(const eccgen_group *curve, const EC_GROUP *group, EC_POINT *r, const BIGNUM *n,
                          const EC_POINT *q, const BIGNUM *m, BN_CTX *ctx)
{
    uint8_t k[ECCGEN_NUMBER_ROOM];
    int ok = eccgen_write_scalar(k, curve->cardinality_bytes, m, group, curve->cofactor, ctx)
             && eccgen_multiply(curve, group, r, n, q, k, (size_t)curve->cardinality_bytes, ctx);

    OPENSSL_cleanse(k, sizeof k);
    eccgen_wipe_registers();
    return ok;
}

#endif
