/* ${notice} */

/* The host interface, filled by the libcrypto that loaded the module. */

#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "module.h"

static const int nids[ECCGEN_SHAKE256 + 1] = {
    NID_undef, NID_sha1, NID_sha224, NID_sha256, NID_sha384, NID_sha512, NID_sm3, NID_shake256
};

#if OPENSSL_FROM(3, 0)
static Library default_library;

/* An ASYNC job can pause inside libcrypto, and another job of this thread can then select another library. So each
 * function below works with its own copy of this pointer, and selects that again before it returns. */
static __thread Library *selected_library = &default_library;

void select_library(Library *library)
{
    selected_library = library;
}

/* Fetched on first use and then kept. The module starts while OpenSSL reads its configuration: too early. */
static const EVP_MD *md_of(Library *library, int hash)
{
    EVP_MD **kept = library->digests;
    EVP_MD *md = __atomic_load_n(&kept[hash], __ATOMIC_ACQUIRE), *first = NULL;

    if (md != NULL || (md = EVP_MD_fetch(library->context, OBJ_nid2sn(nids[hash]), NULL)) == NULL)
        return md;
    if (__atomic_compare_exchange_n(&kept[hash], &first, md, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return md;
    EVP_MD_free(md);
    return first;
}
#else
typedef void Library;
#define selected_library NULL
#define select_library(library) ((void)(library))
#define md_of(library, hash) EVP_get_digestbynid(nids[hash])
#define RAND_priv_bytes_ex(library, out, len, strength) RAND_priv_bytes(out, (int)(len))
#endif

int hash_of(const EVP_MD *md)
{
    for (int hash = ECCGEN_SHA1; hash <= ECCGEN_SM3; hash++)
        if (nids[hash] == EVP_MD_type(md))
            return hash;
    return 0;
}

int eccgen_host_hash(int hash, uint8_t *out, size_t out_len, const eccgen_bytes *parts, size_t count)
{
    Library *library = selected_library;
    const EVP_MD *md = md_of(library, hash);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    int ok = md != NULL && state != NULL && EVP_DigestInit_ex(state, md, NULL);

    while (ok && count-- > 0) {
        ok = EVP_DigestUpdate(state, parts->data, parts->len);
        parts++;
    }
    if (ok)
        ok = hash == ECCGEN_SHAKE256 ? EVP_DigestFinalXOF(state, out, out_len) : EVP_DigestFinal_ex(state, out, NULL);
    EVP_MD_CTX_free(state);
    select_library(library);
    return ok;
}

int eccgen_host_hmac(int hash, uint8_t *out, const uint8_t *key, size_t key_len, const uint8_t *in, size_t len)
{
    Library *library = selected_library;
    const EVP_MD *md = md_of(library, hash);
#if OPENSSL_FROM(3, 0)
    /* HMAC() would use the default library context. */
    int ok = md != NULL && EVP_Q_mac(library->context, "HMAC", NULL, EVP_MD_get0_name(md), NULL, key, key_len, in, len,
                                     out, (size_t)EVP_MD_get_size(md), NULL) != NULL;
#else
    int ok = md != NULL && HMAC(md, key, (int)key_len, in, len, out, NULL) != NULL;
#endif

    select_library(library);
    return ok;
}

int eccgen_host_random(uint8_t *out, size_t len)
{
    Library *library = selected_library;
    int ok = RAND_priv_bytes_ex(library->context, out, len, 0) == 1;

    select_library(library);
    return ok;
}

void eccgen_host_declassify(const void *data, size_t len)
{
    (void)data;
    (void)len;
}
