/* residue TYPE [GROUP]: makes EVP calls on a new key. For each that succeeds it prints its name, how many
 * 8-byte pieces of the private key and of the shared secret it leaves on the stack or in the registers, and how
 * many bytes of stack it takes. */

#define _GNU_SOURCE
#include <stdio.h>

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "eccgen_wipe.h"
#include "residue.h"

static char **arguments;
static EVP_PKEY *key, *peer;
static OSSL_PARAM *exported;
static uint8_t shared[66], signature[160];
static size_t shared_len, signature_len;
static bool is_eddsa;

static int generate_key(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(nullptr, arguments[1], nullptr);

    peer = key;
    key = nullptr;
    return EVP_PKEY_keygen_init(context) > 0
        && (arguments[2] == nullptr || EVP_PKEY_CTX_set_group_name(context, arguments[2]) > 0)
        && EVP_PKEY_keygen(context, &key) > 0;
}

static int derive_secret(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, nullptr);

    shared_len = sizeof shared;
    return EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0
        && EVP_PKEY_derive(context, shared, &shared_len) > 0;
}

static int sign_message(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    signature_len = sizeof signature;
    return EVP_DigestSignInit(context, nullptr, is_eddsa ? nullptr : EVP_sha512(), nullptr, key) > 0
        && EVP_DigestSign(context, signature, &signature_len, (const uint8_t *)"m", 1) > 0;
}

static int verify_signature(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    return EVP_DigestVerifyInit(context, nullptr, is_eddsa ? nullptr : EVP_sha512(), nullptr, key) > 0
        && EVP_DigestVerify(context, signature, signature_len, (const uint8_t *)"m", 1) > 0;
}

static int duplicate_key(void)
{
    return EVP_PKEY_dup(key) != nullptr;
}

static int export_key(void)
{
    return EVP_PKEY_todata(key, EVP_PKEY_KEYPAIR, &exported) > 0;
}

static int import_key(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(nullptr, arguments[1], nullptr);
    EVP_PKEY *copy = nullptr;

    return EVP_PKEY_fromdata_init(context) > 0 && EVP_PKEY_fromdata(context, &copy, EVP_PKEY_KEYPAIR, exported) > 0;
}

static int get_bit_count(void)
{
    int bits;

    return EVP_PKEY_get_int_param(key, OSSL_PKEY_PARAM_BITS, &bits) > 0;
}

/* In either byte order. */
static size_t count_pieces(const uint8_t *secret, size_t len)
{
    size_t count = 0;

    for (size_t i = 0; i + 8 <= len; i++) {
        uint64_t pieces[2];

        memcpy(pieces, secret + i, 8);
        pieces[1] = __builtin_bswap64(pieces[0]);
        count += memmem(&live_snapshot, sizeof live_snapshot, &pieces[0], 8) != nullptr
              || memmem(&live_snapshot, sizeof live_snapshot, &pieces[1], 8) != nullptr;
    }
    return count;
}

static void report_call(const char *name, int (*call)(void))
{
    uint8_t private_key[66], expanded[SHA512_DIGEST_LENGTH];
    size_t len = sizeof private_key;
    BIGNUM *number = nullptr;

    /* What this program did with the secrets before is no fault of the call. */
    eccgen_wipe_registers();
    if (!take_snapshot(call))
        return;
    if (arguments[2] != nullptr && EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &number))
        len = (size_t)BN_bn2bin(number, private_key);
    else if (!EVP_PKEY_get_raw_private_key(key, private_key, &len))
        exit(2);
    SHA512(private_key, len, expanded);
    printf("%s %zu %zu %zu\n", name, count_pieces(private_key, len) + count_pieces(expanded, sizeof expanded),
           count_pieces(shared, shared_len), get_used_bytes());
}

#define REPORT(call) report_call(#call, call)

int main(int, char **argv)
{
    arguments = argv;
    is_eddsa = argv[1][1] == 'D';
    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, nullptr);
    REPORT(generate_key); /* With the self-test. */
    REPORT(generate_key);
    if (!is_eddsa)
        REPORT(derive_secret);
    if (argv[1][0] != 'X') {
        REPORT(sign_message);
        REPORT(verify_signature);
    }
    REPORT(duplicate_key);
    REPORT(export_key);
    REPORT(import_key);
    REPORT(get_bit_count);
}
