/* Times one curve through EVP, with and without the module that OPENSSL_CONF loads, in one process.
 * Arguments: the key type, the group (or "-") and the number of rounds.
 * Each line of output is one batch: the operation, the side, and nanoseconds for each call. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/engine.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

#define BATCH_NANOSECONDS 2000000
#define REQUIRE(condition) ((condition) ? (void)0 : (ERR_print_errors_fp(stderr), fputs(#condition, stderr), exit(1)))

static struct side {
    const char *name, *query;
    EVP_PKEY *key;
    EVP_PKEY_CTX *keygen, *derive, *sign, *verify;
    EVP_MD_CTX *eddsa_sign, *eddsa_verify;
} sides[2] = {{"OpenSSL", "provider=default"}, {"module", NULL}}, *side;

static uint8_t messages[ROTATION][32];
static bytes signatures[ROTATION];
static int is_eddsa;

/* A query chooses between providers. An ENGINE has to be switched on and off. */
static void use(struct side *chosen)
{
    static ENGINE *engine;

    side = chosen;
    for (ENGINE *e = engine ? NULL : ENGINE_get_first(); e != NULL; e = ENGINE_get_next(e))
        if (strcmp(ENGINE_get_id(e), "eccgen") == 0 && ENGINE_up_ref(e))
            engine = e;
    if (engine != NULL && side->query == NULL) {
        REQUIRE(ENGINE_set_default(engine, ENGINE_METHOD_ALL));
    } else if (engine != NULL) {
        ENGINE_unregister_EC(engine);
        ENGINE_unregister_pkey_meths(engine);
    }
}

static int keygen(size_t slot, bytes *out)
{
    EVP_PKEY *key = NULL;
    int ok = EVP_PKEY_keygen(side->keygen, &key) > 0;

    EVP_PKEY_free(key);
    return ok;
}

static int derive(size_t slot, bytes *out)
{
    bytes scratch;

    out = out ? out : &scratch;
    out->len = ROOM;
    return EVP_PKEY_derive(side->derive, out->data, &out->len) > 0;
}

static int sign(size_t slot, bytes *out)
{
    bytes scratch;

    out = out ? out : &scratch;
    out->len = ROOM;
    if (!is_eddsa)
        return EVP_PKEY_sign(side->sign, out->data, &out->len, messages[slot], 32) > 0;
    return EVP_DigestSignInit(side->eddsa_sign, NULL, NULL, NULL, NULL) > 0
        && EVP_DigestSign(side->eddsa_sign, out->data, &out->len, messages[slot], 32) > 0;
}

static int verify(size_t slot, bytes *out)
{
    const bytes *signature = &signatures[slot];

    if (!is_eddsa)
        return EVP_PKEY_verify(side->verify, signature->data, signature->len, messages[slot], 32) == 1;
    return EVP_DigestVerifyInit(side->eddsa_verify, NULL, NULL, NULL, NULL) > 0
        && EVP_DigestVerify(side->eddsa_verify, signature->data, signature->len, messages[slot], 32) == 1;
}

static EVP_PKEY_CTX *context_for(int (*init)(EVP_PKEY_CTX *))
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, side->key, side->query);

    return context != NULL && init(context) > 0 ? context : NULL;
}

/* Each side reads the same two keys, as a server reads them from files. */
static EVP_PKEY *reread(const EVP_PKEY *key)
{
    uint8_t *der = NULL;
    int len = i2d_PrivateKey(key, &der);

    return d2i_AutoPrivateKey_ex(NULL, (const uint8_t **)&der, len, NULL, "provider=default");
}

static void prepare(const char *type, const char *group)
{
    static EVP_PKEY *key, *peer;

    side->keygen = EVP_PKEY_CTX_new_from_name(NULL, type, side->query);
    REQUIRE(side->keygen != NULL && EVP_PKEY_keygen_init(side->keygen) > 0);
    REQUIRE(strcmp(group, "-") == 0 || EVP_PKEY_CTX_set_group_name(side->keygen, group) > 0);
    REQUIRE(key != NULL || (EVP_PKEY_keygen(side->keygen, &key) > 0 && EVP_PKEY_keygen(side->keygen, &peer) > 0));
    REQUIRE((side->key = reread(key)) != NULL);
    if (is_eddsa) {
        side->eddsa_sign = EVP_MD_CTX_new();
        side->eddsa_verify = EVP_MD_CTX_new();
        REQUIRE(EVP_DigestSignInit_ex(side->eddsa_sign, NULL, NULL, NULL, side->query, side->key, NULL) > 0);
        REQUIRE(EVP_DigestVerifyInit_ex(side->eddsa_verify, NULL, NULL, NULL, side->query, side->key, NULL) > 0);
        return;
    }
    side->sign = context_for(EVP_PKEY_sign_init);
    side->verify = context_for(EVP_PKEY_verify_init);
    side->derive = context_for(EVP_PKEY_derive_init);
    REQUIRE(side->derive == NULL || EVP_PKEY_derive_set_peer(side->derive, reread(peer)) > 0);
}

/* Each side verifies what the other signs, and both derive the same secret. */
static void cross_check(int derives, int signs)
{
    bytes secrets[2];

    for (int i = 0; i < 2; i++) {
        use(&sides[i]);
        REQUIRE(!derives || derive(0, &secrets[i]));
        for (size_t slot = 0; signs && slot < ROTATION; slot++) {
            messages[slot][0] = (uint8_t)slot;
            use(&sides[i]);
            REQUIRE(sign(slot, &signatures[slot]));
            use(&sides[!i]);
            REQUIRE(verify(slot, NULL));
        }
    }
    REQUIRE(!derives || memcmp(secrets[0].data, secrets[1].data, secrets[0].len) == 0);
}

static void time_both(const char *name, int (*run)(size_t, bytes *), int rounds)
{
    size_t counts[2] = {4, 4};

    for (int round = -1; round < rounds; round++)
        for (int i = 0; i < 2; i++) {
            int64_t elapsed;

            use(&sides[i]);
            REQUIRE((elapsed = harness_time(run, counts[i] * (round + 1), counts[i])) > 0);
            if (round < 0)
                counts[i] = 1 + BATCH_NANOSECONDS * counts[i] / elapsed;
            else
                printf("%s %s %f\n", name, side->name, (double)elapsed / counts[i]);
        }
}

int main(int argc, char **argv)
{
    int rounds = atoi(argv[3]), derives, signs;

    REQUIRE(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
    is_eddsa = strncmp(argv[1], "ED", 2) == 0;
    for (int i = 0; i < 2; i++) {
        use(&sides[i]);
        prepare(argv[1], argv[2]);
    }
    derives = sides[0].derive != NULL;
    signs = is_eddsa || sides[0].sign != NULL;
    cross_check(derives, signs);
    time_both("keygen", keygen, rounds);
    if (derives)
        time_both("derive", derive, rounds);
    if (signs) {
        time_both("sign", sign, rounds);
        time_both("verify", verify, rounds);
    }
    return 0;
}
