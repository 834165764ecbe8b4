/* ${notice} */

/* The host seam, filled by OpenSSL 3's libcrypto. */

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/err.h>
#include <openssl/rand.h>

#include "eccgen_host.h"

/* MemorySanitizer does not see what an uninstrumented libcrypto writes, to its own memory or to an output. */
#ifdef __has_feature
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#define enter_libcrypto __msan_scoped_disable_interceptor_checks
#define leave_libcrypto(out, len) (__msan_scoped_enable_interceptor_checks(), __msan_unpoison(out, len))
#endif
#endif
#ifndef enter_libcrypto
#define enter_libcrypto() ((void)0)
#define leave_libcrypto(out, len) ((void)0)
#endif

#define HASHES (ECCGEN_SHAKE256 + 1)

static const char *const names[HASHES] = {NULL, "SHA1", "SHA224", "SHA256", "SHA384", "SHA512", "SM3", "SHAKE256"};
static CRYPTO_ONCE fetched = CRYPTO_ONCE_STATIC_INIT;
static EVP_MD *methods[HASHES];

/* Fetching a method costs more than hashing a block, so it is done once. A hash may well be absent. */
static void fetch_methods(void)
{
    int hash;

    ERR_set_mark();
    for (hash = ECCGEN_SHA1; hash < HASHES; hash++)
        methods[hash] = EVP_MD_fetch(NULL, names[hash], NULL);
    ERR_pop_to_mark();
}

/* A provider may be loaded later, so for a hash that was absent, libcrypto is left to fetch at each use. */
static const EVP_MD *method_of(int hash)
{
    if (CRYPTO_THREAD_run_once(&fetched, fetch_methods) && methods[hash] != NULL)
        return methods[hash];
    return EVP_get_digestbyname(names[hash]);
}

int eccgen_host_hash(int hash, uint8_t *out, size_t out_len, const eccgen_bytes *parts, size_t count)
{
    const EVP_MD *method;
    EVP_MD_CTX *context;
    size_t i;
    int ok;

    enter_libcrypto();
    method = method_of(hash);
    context = EVP_MD_CTX_new();
    ok = method != NULL && context != NULL && EVP_DigestInit_ex2(context, method, NULL);
    for (i = 0; ok && i < count; i++)
        ok = EVP_DigestUpdate(context, parts[i].data, parts[i].len);
    if (hash == ECCGEN_SHAKE256)
        ok = ok && EVP_DigestFinalXOF(context, out, out_len);
    else
        ok = ok && EVP_DigestFinal_ex(context, out, NULL);
    EVP_MD_CTX_free(context);
    leave_libcrypto(out, out_len);
    return ok;
}

int eccgen_host_hmac(int hash, uint8_t *out, const uint8_t *key, size_t key_len, const uint8_t *in, size_t len)
{
    const EVP_MD *method;
    unsigned int out_len = 0;
    int ok;

    enter_libcrypto();
    method = method_of(hash);
    ok = method != NULL && HMAC(method, key, (int)key_len, in, len, out, &out_len) != NULL;
    leave_libcrypto(out, out_len);
    return ok;
}

int eccgen_host_random(uint8_t *out, size_t len)
{
    int ok;

    enter_libcrypto();
    ok = RAND_priv_bytes(out, (int)len) == 1;
    leave_libcrypto(out, len);
    return ok;
}

void eccgen_host_declassify(const void *data, size_t len)
{
    (void)data;
    (void)len;
}
