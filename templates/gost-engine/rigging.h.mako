/* ${notice} */

/* What the curve files share, beyond the conversions. */

#include "bignum.h"

/* r = [h m]q, for the cofactor h. VKO counts on this to clear the cofactor. */
static int eccgen_mul_cleared(const eccgen_group *curve, const EC_GROUP *group, EC_POINT *r, const EC_POINT *q,
                              const BIGNUM *m, BN_CTX *ctx)
{
    uint8_t k[ECCGEN_NUMBER_ROOM] = {0};
    int len = curve->scalar_bytes, extra = curve->cofactor > 1, i;
    int ok = eccgen_write_scalar(k + extra, len, m, group, 1, ctx);
    unsigned int carry = 0;

    for (i = len + extra; i-- > 0; carry >>= 8) {
        carry += k[i] * curve->cofactor;
        k[i] = (uint8_t)carry;
    }
    ok = ok && eccgen_multiply(curve, group, r, NULL, q, k, (size_t)(len + extra), ctx);
    OPENSSL_cleanse(k, sizeof k);
    eccgen_wipe_registers();
    return ok;
}
