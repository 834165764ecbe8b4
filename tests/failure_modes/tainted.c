/* Signs and derives through EVP with keys that memcheck takes for secret. The argument is the kind of module. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>
#include <valgrind/memcheck.h>

static unsigned char priv[32], out[80];

static EVP_PKEY *provided_ec_key(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "EC", NULL);
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_string("group", "P-256", 5), OSSL_PARAM_BN("priv", priv, 32), OSSL_PARAM_END};
    EVP_PKEY *key = NULL;

    EVP_PKEY_fromdata_init(context);
    EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params);
    return key;
}

static EVP_PKEY *legacy_ec_key(void)
{
    EC_KEY *inner = EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);
    EVP_PKEY *key = EVP_PKEY_new();

    EC_KEY_oct2priv(inner, priv, sizeof priv);
    EVP_PKEY_assign_EC_KEY(key, inner);
    return key;
}

static EVP_PKEY *ec_peer(void)
{
    EC_KEY *inner = EC_KEY_new_by_curve_name(NID_X9_62_prime256v1);
    EVP_PKEY *key = EVP_PKEY_new();

    EC_KEY_set_public_key(inner, EC_GROUP_get0_generator(EC_KEY_get0_group(inner)));
    EVP_PKEY_assign_EC_KEY(key, inner);
    return key;
}

static void report(int ok)
{
    unsigned char poison[sizeof out], none[sizeof out] = {0};

    (void)VALGRIND_GET_VBITS(out, poison, sizeof out);
    puts(!ok ? "failed" : memcmp(poison, none, sizeof out) != 0 ? "poisoned" : "public");
    memset(out, 0, sizeof out);
}

static void sign(EVP_PKEY *key, const EVP_MD *hash)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    size_t len = sizeof out;

    report(EVP_DigestSignInit(context, NULL, hash, NULL, key) > 0
           && EVP_DigestSign(context, out, &len, (const unsigned char *)"message", 7) > 0);
}

static void derive(EVP_PKEY *key, EVP_PKEY *peer)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
    size_t len = sizeof out;

    report(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0
           && EVP_PKEY_derive(context, out, &len) > 0);
}

int main(int argc, char **argv)
{
    const unsigned char base[32] = {9};
    int is_engine = strcmp(argv[1], "engine") == 0;
    EVP_PKEY *ec, *xdh, *eddsa;

    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
    memset(priv, 5, sizeof priv);
    VALGRIND_MAKE_MEM_UNDEFINED(priv, sizeof priv);
    if (is_engine) /* Its keys are made by OpenSSL alone. */
        VALGRIND_DISABLE_ERROR_REPORTING;
    ec = is_engine ? legacy_ec_key() : provided_ec_key();
    xdh = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, priv, sizeof priv);
    eddsa = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, priv, sizeof priv);
    if (is_engine)
        VALGRIND_ENABLE_ERROR_REPORTING;
    sign(ec, EVP_sha256());
    sign(eddsa, NULL);
    derive(ec, ec_peer());
    derive(xdh, EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, base, sizeof base));
    return 0;
}
