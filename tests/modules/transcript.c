/* Prints what EVP answers to many calls, sensible or not. A module must not change a line. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof array / sizeof *array)
#define SHOW(call) show(#call, (call) > 0)
#define TEXT(name, value) OSSL_PARAM_utf8_string(name, value, sizeof value - 1)
#define OCTETS(name, value) OSSL_PARAM_octet_string(name, value, sizeof value - 1)
#define LIST(...) ((OSSL_PARAM[]){__VA_ARGS__, OSSL_PARAM_END})

enum variant { PLAIN, OTHER, PUBLIC, COMPRESSED, HYBRID, EXPLICIT, GENERATOR, COFACTOR, PADDED, MISMATCHED,
               OVERSIZED, OFF_CURVE, NO_PUBLIC, NO_KEY, VARIANTS };

static const unsigned char message[32] = "a message of thirty-two bytes..";
static int zero = 0, one = 1;

static int show(const char *what, int ok)
{
    printf("  %s: %d\n", what, ok);
    return ok;
}

static void show_bytes(const char *what, const void *data, size_t len)
{
    printf("  %s =", what);
    for (size_t i = 0; i < len; i++)
        printf(" %02x", ((const unsigned char *)data)[i]);
    printf("\n");
}

static EVP_PKEY *from_params(const char *type, OSSL_PARAM_BLD *build)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    EVP_PKEY *key = NULL;

    EVP_PKEY_fromdata_init(context);
    EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, OSSL_PARAM_BLD_to_param(build));
    return key;
}

static EVP_PKEY *ec_key(const char *name, enum variant variant)
{
    EC_GROUP *group = EC_GROUP_new_by_curve_name(OBJ_sn2nid(name));
    OSSL_PARAM_BLD *build = OSSL_PARAM_BLD_new();
    BIGNUM *priv = BN_new(), *p = BN_new(), *a = BN_new(), *b = BN_new();
    EC_POINT *point = EC_POINT_new(group);
    unsigned char *pub, *base;
    size_t len;

    if (variant == GENERATOR) {
        EC_POINT_dbl(group, point, EC_GROUP_get0_generator(group), NULL);
        EC_GROUP_set_generator(group, point, BN_dup(EC_GROUP_get0_order(group)), BN_value_one());
    }
    BN_set_word(priv, variant == OTHER ? 0x4321 : 0x1234);
    EC_POINT_mul(group, point, NULL, EC_GROUP_get0_generator(group), priv, NULL);
    len = EC_POINT_point2buf(group, point, variant == COMPRESSED ? 2 : variant == HYBRID ? 6 : 4, &pub, NULL);
    pub[len - 1] ^= variant == OFF_CURVE;
    BN_add_word(priv, variant == MISMATCHED);
    if (variant == OVERSIZED)
        BN_add(priv, priv, EC_GROUP_get0_order(group));

    if (variant == EXPLICIT || variant == GENERATOR) {
        size_t base_len = EC_POINT_point2buf(group, EC_GROUP_get0_generator(group), 4, &base, NULL);

        EC_GROUP_get_curve(group, p, a, b, NULL);
        OSSL_PARAM_BLD_push_utf8_string(build, "field-type", "prime-field", 0);
        OSSL_PARAM_BLD_push_BN(build, "p", p);
        OSSL_PARAM_BLD_push_BN(build, "a", a);
        OSSL_PARAM_BLD_push_BN(build, "b", b);
        OSSL_PARAM_BLD_push_BN(build, "order", EC_GROUP_get0_order(group));
        OSSL_PARAM_BLD_push_octet_string(build, "generator", base, base_len);
    } else {
        OSSL_PARAM_BLD_push_utf8_string(build, "group", name, 0);
    }
    if (variant == COMPRESSED)
        OSSL_PARAM_BLD_push_utf8_string(build, "point-format", "compressed", 0);
    if (variant == COFACTOR)
        OSSL_PARAM_BLD_push_int(build, "use-cofactor-flag", 1);
    if (variant != NO_PUBLIC && variant != NO_KEY)
        OSSL_PARAM_BLD_push_octet_string(build, "pub", pub, len);
    if (variant != PUBLIC && variant != NO_KEY)
        OSSL_PARAM_BLD_push_BN_pad(build, "priv", priv, variant == PADDED ? 80 : (size_t)BN_num_bytes(priv));
    return from_params(strcmp(name, "SM2") == 0 ? "SM2" : "EC", build);
}

static EVP_PKEY *raw_key(const char *name, size_t len, enum variant variant)
{
    OSSL_PARAM_BLD *build = OSSL_PARAM_BLD_new();
    unsigned char priv[64] = {variant == OTHER ? 16 : 8, 1, 2}, pub[64] = {variant == OFF_CURVE ? 0 : 9};

    if (variant == PUBLIC || variant == MISMATCHED || variant == OFF_CURVE)
        OSSL_PARAM_BLD_push_octet_string(build, "pub", pub, len);
    if (variant == PLAIN || variant == OTHER || variant == MISMATCHED || variant == OVERSIZED)
        OSSL_PARAM_BLD_push_octet_string(build, "priv", priv, len + (variant == OVERSIZED));
    return from_params(name, build);
}

static const char *curve;
static size_t raw_len;

/* A new key each time, since asking for a rare parameter moves a key to the default provider. */
static EVP_PKEY *make(enum variant variant)
{
    return raw_len ? raw_key(curve, raw_len, variant) : ec_key(curve, variant);
}

static EVP_PKEY_CTX *context_of(EVP_PKEY *key)
{
    return EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
}

static void show_param(EVP_PKEY *key, const OSSL_PARAM *like)
{
    unsigned char room[200] = {0};
    size_t size = like->data_type == OSSL_PARAM_INTEGER ? sizeof(int) : sizeof room;
    OSSL_PARAM *question = LIST(OSSL_PARAM_DEFN(like->key, like->data_type, room, size));

    if (EVP_PKEY_get_params(key, question) && OSSL_PARAM_modified(question))
        show_bytes(like->key, room, question->return_size);
}

static void show_key(enum variant variant)
{
    EVP_PKEY *key = make(variant);
    BIO *out = BIO_new_fp(stdout, BIO_NOCLOSE);

    for (const OSSL_PARAM *p = EVP_PKEY_gettable_params(key); p->key != NULL; p++)
        show_param(make(variant), p);
    SHOW(EVP_PKEY_public_check(context_of(key)));
    SHOW(EVP_PKEY_private_check(context_of(key)));
    SHOW(EVP_PKEY_pairwise_check(context_of(key)));
    SHOW(EVP_PKEY_param_check(context_of(key)));
    SHOW(EVP_PKEY_eq(key, make(PLAIN)));
    SHOW(EVP_PKEY_eq(key, make(OTHER)));
    SHOW(EVP_PKEY_parameters_eq(key, make(OTHER)));
    SHOW(EVP_PKEY_eq(EVP_PKEY_dup(key), key));

    /* On the way from any other provider to its encoders, OpenSSL adds the seed to explicit parameters. */
    if (variant == EXPLICIT)
        return;
    SHOW(PEM_write_bio_PUBKEY(out, EVP_PKEY_dup(make(variant))));
    if (variant != NO_PUBLIC)
        SHOW(PEM_write_bio_PrivateKey(out, make(variant), NULL, NULL, 0, NULL, NULL));
}

static void show_generation(EVP_PKEY_CTX *context, const OSSL_PARAM *params)
{
    EVP_PKEY *key = NULL;
    char encoding[20] = "";

    if (SHOW(EVP_PKEY_keygen_init(context)) && SHOW(EVP_PKEY_CTX_set_params(context, params))
        && SHOW(EVP_PKEY_keygen(context, &key))) {
        SHOW(EVP_PKEY_check(context_of(key)));
        show_param(key, LIST(TEXT("group", "")));
        show_param(key, LIST(TEXT("encoding", "")));
        show_param(key, LIST(TEXT("point-format", "")));
        EVP_PKEY_get_utf8_string_param(key, "encoding", encoding, sizeof encoding, NULL);
        if (SHOW(i2d_PUBKEY(key, NULL)) && strcmp(encoding, "explicit") != 0) /* For the seed, as above. */
            printf("  %d bytes of DER\n", i2d_PUBKEY(key, NULL));
    }
}

static void show_agreement(EVP_PKEY *key, EVP_PKEY *peer, const OSSL_PARAM *params, size_t room)
{
    EVP_PKEY_CTX *context = context_of(key);
    unsigned char secret[100];
    size_t len = 0;

    if (!show("start", EVP_PKEY_derive_init_ex(context, params) > 0 && EVP_PKEY_derive_set_peer_ex(context, peer, 0) > 0))
        return;
    if (SHOW(EVP_PKEY_derive(context, NULL, &len)))
        printf("  %zu bytes\n", len);
    if (SHOW(EVP_PKEY_derive(EVP_PKEY_CTX_dup(context), secret, &room)))
        show_bytes("secret", secret, room);
}

static int verifies(EVP_PKEY *key, const char *digest, const OSSL_PARAM *params, const unsigned char *sig, size_t len)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    return EVP_DigestVerifyInit_ex(context, NULL, digest, NULL, NULL, key, params) > 0
        && EVP_DigestVerify(context, sig, len, message, sizeof message) > 0;
}

static void show_signature(enum variant variant, const char *digest, const OSSL_PARAM *params, int is_repeatable)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    EVP_PKEY_CTX *inner;
    unsigned char sig[200] = {0}, id[50];
    size_t len = 0, too_short = 20;
    OSSL_PARAM *question = LIST(OSSL_PARAM_octet_string("algorithm-id", id, sizeof id));

    if (!SHOW(EVP_DigestSignInit_ex(context, &inner, digest, NULL, NULL, make(variant), params)))
        return;
    if (EVP_PKEY_CTX_get_params(inner, question) && OSSL_PARAM_modified(question))
        show_bytes("algorithm-id", id, question->return_size);
    SHOW(EVP_DigestSign(context, NULL, &len, message, sizeof message));
    printf("  %zu bytes\n", len);
    if (!SHOW(EVP_DigestSign(context, sig, &len, message, sizeof message)))
        return;
    if (is_repeatable)
        show_bytes("signature", sig, len);
    SHOW(verifies(make(variant), digest, params, sig, len));
    SHOW(verifies(make(PLAIN), digest, NULL, sig, len));
    SHOW(verifies(make(OTHER), digest, params, sig, len));
    SHOW(verifies(make(variant), digest, params, sig, len + 1));
    SHOW(verifies(make(variant), digest, params, sig, len - 1));
    if (!raw_len)
        SHOW(verifies(make(EXPLICIT), digest, params, sig, len));
    SHOW(EVP_DigestSignInit_ex(context, NULL, digest, NULL, NULL, NULL, params));
    SHOW(EVP_DigestSign(context, sig, &too_short, message, sizeof message));
}

#if OPENSSL_VERSION_PREREQ(3, 4)
static void show_one_shot(int (*init)(EVP_PKEY_CTX *, EVP_SIGNATURE *, const OSSL_PARAM *), const OSSL_PARAM *params)
{
    EVP_PKEY_CTX *context = context_of(make(PLAIN));
    unsigned char sig[200], input[64] = {1};
    size_t len = sizeof sig;

    if (SHOW(init(context, EVP_SIGNATURE_fetch(NULL, curve, NULL), params))
        && SHOW(EVP_PKEY_sign(context, sig, &len, input, sizeof input)))
        show_bytes("signature", sig, len);
}
#else
#define show_one_shot(init, params)
#endif

static void show_share(const unsigned char *share, size_t len)
{
    EVP_PKEY *peer = EVP_PKEY_new();

    if (SHOW(EVP_PKEY_copy_parameters(peer, make(PLAIN))) && SHOW(EVP_PKEY_set1_encoded_public_key(peer, share, len)))
        show_agreement(make(PLAIN), peer, NULL, 100);
}

static void show_curve(void)
{
    int is_eddsa = curve[0] == 'E', is_sm2 = curve[0] == 'S', has_rfc6979 = OPENSSL_VERSION_PREREQ(3, 2) && !is_sm2;
    size_t kdf_len = 40, share_len;
    OSSL_PARAM *kdf = LIST(TEXT("kdf-type", "X963KDF"), TEXT("kdf-digest", "SHA256"), OCTETS("kdf-ukm", "ukm"),
                           OSSL_PARAM_size_t("kdf-outlen", &kdf_len), OSSL_PARAM_int("ecdh-cofactor-mode", &one));
    unsigned char *share = NULL;

    for (enum variant variant = PLAIN; variant < VARIANTS; variant++) {
        printf("%s, variant %d\n", curve, variant);
        if (!show("import", make(variant) != NULL))
            continue;
        show_key(variant);
        show_generation(context_of(make(variant)), LIST(OSSL_PARAM_END));
        show_agreement(make(variant), make(OTHER), NULL, 100);
        show_agreement(make(OTHER), make(variant), kdf, 100);
        if (!(is_sm2 && (variant == NO_PUBLIC || variant == NO_KEY || variant == PUBLIC)))
            show_signature(variant, is_eddsa ? NULL : is_sm2 ? "SM3" : "SHA256", NULL, is_eddsa);
    }

    printf("%s, parameters\n", curve);
    show_agreement(make(PLAIN), make(OTHER), NULL, 16);
    show_agreement(make(PLAIN), make(OTHER), kdf, 16);
    show_agreement(make(PLAIN), make(OTHER), LIST(TEXT("kdf-type", "none such")), 100);
    show_agreement(make(PLAIN), ec_key("secp224r1", PLAIN), NULL, 100);
    show_agreement(make(PLAIN), ec_key("secp384r1", PLAIN), NULL, 100);
    if ((share_len = EVP_PKEY_get1_encoded_public_key(make(OTHER), &share)) > 0) {
        show_share(share, share_len);
        show_share(share, share_len - 1);
        share[0] = 2;
        show_share(share, share_len / 2 + 1);
        show_share((const unsigned char *)"", 1);
    }
    if (is_eddsa) {
        char instance[20];
        const char *forms[] = {"", "ctx", "ph", "x"};

        for (size_t i = 0; i < COUNT(forms); i++) {
            size_t len = (size_t)sprintf(instance, "%s%s", curve, forms[i]);
            OSSL_PARAM form = OSSL_PARAM_utf8_string("instance", instance, len);

            show_one_shot(EVP_PKEY_sign_init_ex2, LIST(form));
            show_one_shot(EVP_PKEY_sign_message_init, i == 0 ? NULL : LIST(form));
            show_signature(PLAIN, NULL, LIST(form), 1);
            show_signature(PLAIN, NULL, LIST(form, OCTETS("context-string", "context")), 1);
        }
    } else if (!raw_len) {
        const char *digests[] = {NULL, "SHA1", "SHA512", "SHA3-256", "SM3", "SHAKE256", "none such"};
        OSSL_PARAM group = OSSL_PARAM_utf8_string("group", (char *)curve, strlen(curve));
        OSSL_PARAM *options[] = {
            LIST(group), LIST(group, TEXT("encoding", "explicit")), LIST(group, TEXT("point-format", "compressed")),
            LIST(group, OSSL_PARAM_int("use-cofactor-flag", &zero)), LIST(TEXT("group", "none such")), LIST(OSSL_PARAM_END),
        };

        for (size_t i = 0; i < COUNT(digests); i++)
            show_signature(PLAIN, digests[i], LIST(OSSL_PARAM_uint("nonce-type", (unsigned *)&one)), has_rfc6979);
        show_signature(PLAIN, NULL, LIST(OCTETS("distid", "alice")), 0);
        for (size_t i = 0; i < COUNT(options); i++)
            show_generation(EVP_PKEY_CTX_new_from_name(NULL, is_sm2 ? "SM2" : "EC", NULL), options[i]);
    }
}

int main(void)
{
    static const struct { const char *name; size_t raw_len; } all[] = {
        {"prime256v1", 0}, {"secp521r1", 0}, {"secp224r1", 0}, {"SM2", 0},
        {"X25519", 32}, {"X448", 56}, {"ED25519", 32}, {"ED448", 57},
    };

    setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < COUNT(all); i++) {
        curve = all[i].name;
        raw_len = all[i].raw_len;
        show_curve();
    }
    return 0;
}
