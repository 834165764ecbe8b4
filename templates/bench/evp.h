/* The four operations through EVP, for OpenSSL and gost-engine. An adapter makes the contexts. */

#include <openssl/evp.h>

#include "side.h"

static const bench_curve *curve;
static EVP_PKEY_CTX *generator;
static struct {
    const bench_input *in;
    EVP_PKEY_CTX *derive, *sign, *verify;
    bytes signature; /* In the peer's own encoding. */
} slots[SLOTS];

/* The adapter's own. Each appends in the encoding of side.h. */
static int append_key(bytes *out, const EVP_PKEY *key, const bench_input *like);
static int append_rs(bytes *out, const uint8_t *signature, size_t len);

/* Unlike eccgen's, the new point is not encoded, and on some curves it stays projective. */
static int keygen(size_t slot, bytes *out)
{
    EVP_PKEY *key = NULL;
    int ok = EVP_PKEY_keygen(generator, &key) > 0 && (!out || append_key(out, key, slots[slot].in));

    EVP_PKEY_free(key);
    return ok;
}

static int derive(size_t slot, bytes *out)
{
    uint8_t secret[ROOM];
    size_t len = sizeof secret;

    return EVP_PKEY_derive(slots[slot].derive, secret, &len) > 0 && append(out, secret, len);
}

static int sign(size_t slot, bytes *out)
{
    const bytes *digest = &slots[slot].in->message;
    uint8_t signature[ROOM];
    size_t len = sizeof signature;

    return EVP_PKEY_sign(slots[slot].sign, signature, &len, digest->data, digest->len) > 0
        && (!out || append_rs(out, signature, len));
}

static int verify(size_t slot, bytes *out)
{
    const bytes *digest = &slots[slot].in->message, *signature = &slots[slot].signature;

    return EVP_PKEY_verify(slots[slot].verify, signature->data, signature->len, digest->data, digest->len) == 1;
}
