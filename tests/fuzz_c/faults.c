/* Stands in front of the library of P-256, with a fault for each core target. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "eccgen.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

static int is_planted(const char *target)
{
    return strcmp(getenv("FUZZ_TARGET"), target) == 0;
}

/* Takes the hybrid form. */
int eccgen_secp256r1_check_public_key(const uint8_t *pub, size_t pub_len)
{
    uint8_t plain[65] = {4};

    if (is_planted("decoders") && pub_len == sizeof plain && pub[0] == 6) {
        memcpy(plain + 1, pub + 1, sizeof plain - 1);
        pub = plain;
    }
    return REAL(eccgen_secp256r1_check_public_key)(pub, pub_len);
}

/* Reduces s modulo q. */
int eccgen_secp256r1_ecdsa_verify(const uint8_t rs[64], const uint8_t *pub, size_t pub_len, const uint8_t *digest,
                                  size_t digest_len)
{
    static const uint8_t q[32] = {ORDER};
    uint8_t reduced[64];
    unsigned borrow = 0;

    memcpy(reduced, rs, sizeof reduced);
    for (int i = 31; i >= 0; i--) {
        unsigned difference = (unsigned)rs[32 + i] - q[i] - borrow;

        reduced[32 + i] = (uint8_t)difference;
        borrow = difference >> 8 & 1;
    }
    rs = is_planted("verifiers") && !borrow ? reduced : rs;
    return REAL(eccgen_secp256r1_ecdsa_verify)(rs, pub, pub_len, digest, digest_len);
}

/* Lets a bad item spoil the next. */
int eccgen_secp256r1_ecdh_batch(eccgen_item *items, size_t count)
{
    int result = REAL(eccgen_secp256r1_ecdh_batch)(items, count);

    if (count > 1 && items[0].status != ECCGEN_OK)
        items[1].status = items[0].status;
    return result;
}
