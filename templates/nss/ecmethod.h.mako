/* ${notice} */

/* The functions of an ECMethod, for the curve of the file that includes this one. */

#include <string.h>

#include "secerr.h"
#include "secitem.h"

static SECStatus
fail_with(int error)
{
    PORT_SetError(error);
    return SECFailure;
}

static PRBool
has_data(const SECItem *item)
{
    return item && item->data;
}

/* Other software trims the leading zeros of a number, or adds one. */
static PRBool
read_padded(uint8_t out[CURVE_BYTES], const uint8_t *in, size_t len)
{
    if (len == CURVE_BYTES + 1 && in[0] == 0) {
        in++;
        len--;
    }
    if (len > CURVE_BYTES) {
        return PR_FALSE;
    }
    memset(out, 0, CURVE_BYTES - len);
    memcpy(out + CURVE_BYTES - len, in, len);
    return PR_TRUE;
}

/* The core would take a compressed point too, which NSS's callers do not expect. */
static SECStatus
check_form(const SECItem *point)
{
    if (!has_data(point)) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    if (point->len != CURVE_POINT_BYTES) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    if (point->data[0] != EC_POINT_FORM_UNCOMPRESSED) {
        return fail_with(SEC_ERROR_UNSUPPORTED_EC_POINT_FORM);
    }
    return SECSuccess;
}

SECStatus
CURVE_METHOD(pt_validate)(const SECItem *point)
{
    if (check_form(point) != SECSuccess) {
        return SECFailure;
    }
    return CORE(check_public_key)(point->data, point->len) == ECCGEN_OK ? SECSuccess : fail_with(SEC_ERROR_BAD_KEY);
}

/* Whether the scalar is in 1..q-1. Only that verdict shows in the timing. */
SECStatus
CURVE_METHOD(scalar_validate)(const SECItem *scalar)
{
    unsigned int borrow = 0, any = 0, is_valid;
    int i;

    if (!has_data(scalar)) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    if (scalar->len != CURVE_BYTES) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    for (i = CURVE_BYTES - 1; i >= 0; i--) {
        borrow = ((scalar->data[i] - borrow - curve_order[i]) >> 8) & 1;
        any |= scalar->data[i];
    }
    is_valid = borrow & ((any + 0xff) >> 8);
    eccgen_host_declassify(&is_valid, sizeof is_valid);
    eccgen_wipe_registers();
    return is_valid ? SECSuccess : fail_with(SEC_ERROR_BAD_KEY);
}

/* X = [k]G, or the x coordinate of [k]P if there is a P. */
SECStatus
CURVE_METHOD(pt_mul)(SECItem *X, SECItem *k, SECItem *P)
{
    unsigned int len = P ? CURVE_BYTES : CURVE_POINT_BYTES;
    uint8_t priv[CURVE_BYTES];
    int status;

    if (!has_data(X) || X->len < len || !has_data(k) || (P && check_form(P) != SECSuccess) ||
        !read_padded(priv, k->data, k->len)) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    status = P ? CORE(ecdh)(X->data, priv, P->data, P->len) : CORE(public_key)(X->data, priv);
    eccgen_wipe(priv, sizeof priv);
    eccgen_wipe_registers();
    if (status != ECCGEN_OK) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    X->len = len;
    return SECSuccess;
}

/* Of a long nonce, the first bytes count. */
SECStatus
CURVE_METHOD(sign_digest)(ECPrivateKey *key, SECItem *signature, const SECItem *digest,
                          const unsigned char *kb, const unsigned int kblen)
{
    uint8_t priv[CURVE_BYTES], nonce[CURVE_BYTES];
    int status;

    if (!key || key->ecParams.name != CURVE_NAME || !has_data(&key->privateValue) || !has_data(signature) ||
        !has_data(digest) || !kb) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    if (kblen == 0 || digest->len == 0 || signature->len < 2 * CURVE_BYTES ||
        !read_padded(priv, key->privateValue.data, key->privateValue.len)) {
        return fail_with(SEC_ERROR_INPUT_LEN);
    }
    read_padded(nonce, kb, PR_MIN(kblen, CURVE_BYTES));
    status = CORE(ecdsa_sign_with_nonce)(signature->data, priv, digest->data, digest->len, nonce);
    eccgen_wipe(priv, sizeof priv);
    eccgen_wipe(nonce, sizeof nonce);
    eccgen_wipe_registers();
    if (status != ECCGEN_OK) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    signature->len = 2 * CURVE_BYTES;
    return SECSuccess;
}

/* A short signature has two halves of equal length. */
SECStatus
CURVE_METHOD(verify_digest)(ECPublicKey *key, const SECItem *signature, const SECItem *digest)
{
    uint8_t rs[2 * CURVE_BYTES];
    unsigned int half;
    int status;

    if (!key || key->ecParams.name != CURVE_NAME || !has_data(signature) || !has_data(digest)) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    half = signature->len / 2;
    if (half == 0 || half > CURVE_BYTES || signature->len % 2 != 0 || digest->len == 0) {
        return fail_with(SEC_ERROR_INPUT_LEN);
    }
    if (check_form(&key->publicValue) != SECSuccess) {
        return SECFailure;
    }
    read_padded(rs, signature->data, half);
    read_padded(rs + CURVE_BYTES, signature->data + half, half);
    status = CORE(ecdsa_verify)(rs, key->publicValue.data, CURVE_POINT_BYTES, digest->data, digest->len);
    return status == ECCGEN_OK ? SECSuccess : fail_with(SEC_ERROR_BAD_SIGNATURE);
}

SECStatus
CURVE_METHOD(decompress)(const SECItem *compressed, SECItem *point)
{
    if (!has_data(compressed) || !has_data(point) || point->len != CURVE_POINT_BYTES) {
        return fail_with(SEC_ERROR_INVALID_ARGS);
    }
    if (compressed->len != 1 + CURVE_BYTES) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    if ((compressed->data[0] & ~1) != EC_POINT_FORM_COMPRESSED_Y0) {
        return fail_with(SEC_ERROR_UNSUPPORTED_EC_POINT_FORM);
    }
    if (CORE(decompress)(point->data, compressed->data, compressed->len) != ECCGEN_OK) {
        return fail_with(SEC_ERROR_BAD_KEY);
    }
    return SECSuccess;
}
