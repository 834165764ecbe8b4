/* ${notice} */

/* Known-answer tests for a built freebl, through the function table that it gives to softoken.
 *
 *   kat path/to/libfreeblpriv3.so */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loader.h"
#include "secitem.h"
#include "secoid.h"

<%include file="/kat/byte_string.h.mako"/>
typedef struct {
    const char *comment;
    int is_valid;
    byte_string expected, first, second, third; /* The arguments are described at each check. */
} test_vector;

/* Returns whether freebl's result is the expected one. */
typedef int vector_check(ECParams *params, const test_vector *vector);

static const FREEBLVector *freebl;

static SECItem make_item(byte_string bytes)
{
    SECItem item = {siBuffer, (unsigned char *)bytes.data, (unsigned int)bytes.len};

    return item;
}

static int is_expected(SECStatus status, const SECItem *output, const test_vector *vector)
{
    if (status != SECSuccess)
        return !vector->is_valid;
    return vector->is_valid && is_equal(output->data, output->len, vector->expected);
}

/* The argument is the private key. */
static int check_public_key(ECParams *params, const test_vector *vector)
{
    ECPrivateKey *key;
    int passed;

    if (freebl->p_EC_NewKeyFromSeed(params, &key, vector->first.data, (int)vector->first.len) != SECSuccess)
        return !vector->is_valid;
    passed = is_expected(SECSuccess, &key->publicValue, vector);
    PORT_FreeArena(key->ecParams.arena, PR_TRUE);
    return passed;
}

/* The arguments are the private key and the peer's point. */
static int check_ecdh(ECParams *params, const test_vector *vector)
{
    SECItem priv = make_item(vector->first), peer = make_item(vector->second), secret = {siBuffer, NULL, 0};
    SECStatus status = freebl->p_ECDH_Derive(&peer, params, &priv, PR_FALSE, &secret);
    int passed = is_expected(status, &secret, vector);

    if (status == SECSuccess)
        SECITEM_ZfreeItem(&secret, PR_FALSE);
    return passed;
}

/* The arguments are the private key, the digest and the nonce. */
static int check_ecdsa_sign_with_nonce(ECParams *params, const test_vector *vector)
{
    unsigned char rs[2 * MAX_ECKEY_LEN];
    SECItem signature = {siBuffer, rs, sizeof rs}, digest = make_item(vector->second);
    ECPrivateKey key = {.ecParams = *params, .privateValue = make_item(vector->first)};
    byte_string nonce = vector->third;

    return is_expected(
        freebl->p_ECDSA_SignDigestWithSeed(&key, &signature, &digest, nonce.data, (int)nonce.len), &signature, vector);
}

/* The arguments are the signature, the public key and the digest. */
static int check_ecdsa_verify(ECParams *params, const test_vector *vector)
{
    SECItem signature = make_item(vector->first), digest = make_item(vector->third);
    ECPublicKey key = {.ecParams = *params, .publicValue = make_item(vector->second)};

    return (freebl->p_ECDSA_VerifyDigest(&key, &signature, &digest) == SECSuccess) == vector->is_valid;
}

static void run_vectors(SECOidTag curve, const char *name, vector_check *check, const test_vector *vectors, size_t count)
{
    const SECItem *oid = &SECOID_FindOIDByTag(curve)->oid;
    unsigned char der[16] = {SEC_ASN1_OBJECT_ID, (unsigned char)oid->len};
    SECItem encoded = {siBuffer, der, 2 + oid->len};
    ECParams *params;
    size_t i;

    memcpy(der + 2, oid->data, oid->len);
    if (freebl->p_EC_DecodeParams(&encoded, &params) != SECSuccess) {
        record_check(0, name, "EC_DecodeParams refuses the curve");
        return;
    }
    for (i = 0; i < count; i++)
        record_check(check(params, &vectors[i]), name, vectors[i].comment);
    PORT_FreeArena(params->arena, PR_FALSE);
}
% for bits, operations in tables.items():
%   for operation, rows in operations.items():

static const test_vector p${bits}_${operation}[] = {
${"\n".join(rows)}
};
%   endfor
% endfor

int main(int argc, char **argv)
{
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    FREEBLGetVectorFn *get_vector = library ? (FREEBLGetVectorFn *)dlsym(library, "FREEBL_GetVector") : NULL;

    if (!get_vector) {
        fprintf(stderr, "kat: %s\n", argc == 2 ? dlerror() : "the one argument is the path of freebl's shared library");
        return EXIT_FAILURE;
    }
    if (SECOID_Init() != SECSuccess || !(freebl = get_vector()) || freebl->p_BL_Init() != SECSuccess ||
        freebl->p_RNG_RNGInit() != SECSuccess) {
        fprintf(stderr, "kat: cannot initialize %s\n", argv[1]);
        return EXIT_FAILURE;
    }
% for bits, operations in tables.items():
%   for operation in operations:
    run_vectors(SEC_OID_SECG_EC_SECP${bits}R1, "P-${bits} ${operation}", check_${operation},
                p${bits}_${operation}, COUNT(p${bits}_${operation}));
%   endfor
% endfor
    return print_summary();
}
