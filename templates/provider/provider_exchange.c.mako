/* ${notice} */

/* ECDH, X25519 and X448. */

#include "provider.h"

#include <openssl/kdf.h>

typedef struct {
    KeyType *type;
    void *inner;
    Key *key, *peer; /* The key is NULL if the inner context does the work. */
    int has_kdf;
} Exchange;

static void keyexch_freectx(void *context)
{
    Exchange *exchange = context;

    if (exchange == NULL)
        return;
    if (exchange->inner != NULL)
        BUILTIN(exchange).keyexch_freectx(exchange->inner);
    key_free(exchange->key);
    key_free(exchange->peer);
    OPENSSL_free(exchange);
}

static void *new_around(KeyType *type, void *inner)
{
    Exchange *exchange = inner == NULL ? NULL : OPENSSL_malloc(sizeof *exchange);

    if (exchange != NULL)
        *exchange = (Exchange){type, inner, NULL, NULL, 0};
    else if (inner != NULL)
        type->builtin.keyexch_freectx(inner);
    return exchange;
}

void *exchange_new(Host *host, KeyType *type)
{
    return new_around(type, type->builtin.keyexch_newctx(BUILTIN_CONTEXT(host)));
}

static void *keyexch_dupctx(void *context)
{
    const Exchange *exchange = context;
    Exchange *copy = new_around(exchange->type, BUILTIN(exchange).keyexch_dupctx(exchange->inner));

    if (copy != NULL) {
        copy->key = key_share(exchange->key);
        copy->peer = key_share(exchange->peer);
        copy->has_kdf = exchange->has_kdf;
    }
    return copy;
}

static void replace(Key **slot, Key *key)
{
    key_share(key);
    key_free(*slot);
    *slot = key;
}

/* The core always multiplies by the cofactor, which only new curves have. */
static int clears_cofactor(const Exchange *exchange)
{
    return exchange->type->new_curve != NULL && exchange->type->curves[0]->has_cofactor;
}

/* Call this after the inner context has taken the parameters. */
static int follow_params(Exchange *exchange, const OSSL_PARAM *params)
{
    static const char *const understood[] = {
        "ecdh-cofactor-mode", "kdf-type", "kdf-digest", "kdf-digest-props", "kdf-outlen", "kdf-ukm", NULL
    };
    const OSSL_PARAM *settable, *p;
    int mode;

    if (exchange->key == NULL || params == NULL || BUILTIN(exchange).keyexch_settable_ctx_params == NULL)
        return 1;
    if (exchange->type->family == FAMILY_EC && (p = OSSL_PARAM_locate_const(params, "kdf-type")) != NULL)
        exchange->has_kdf = p->data_size > 0 && *(const char *)p->data != '\0';
    if (clears_cofactor(exchange) && (p = OSSL_PARAM_locate_const(params, "ecdh-cofactor-mode")) != NULL
        && OSSL_PARAM_get_int(p, &mode) && mode == 0)
        return FAIL(PROV_R_NOT_SUPPORTED);
    settable = BUILTIN(exchange).keyexch_settable_ctx_params(exchange->inner, private_context);
    return understands(params, settable, understood);
}

static int keyexch_set_ctx_params(void *context, const OSSL_PARAM params[])
{
    Exchange *exchange = context;

    return BUILTIN(exchange).keyexch_set_ctx_params(exchange->inner, params) && follow_params(exchange, params);
}

static int keyexch_get_ctx_params(void *context, OSSL_PARAM params[])
{
    Exchange *exchange = context;
    OSSL_PARAM *mode = clears_cofactor(exchange) ? OSSL_PARAM_locate(params, "ecdh-cofactor-mode") : NULL;

    return BUILTIN(exchange).keyexch_get_ctx_params(exchange->inner, params)
        && (mode == NULL || OSSL_PARAM_set_int(mode, 1));
}

static int keyexch_init(void *context, void *key, const OSSL_PARAM params[])
{
    Exchange *exchange = context;
    void *inner_key;

    if (key == NULL)
        return FAIL(PROV_R_MISSING_KEY);
    replace(&exchange->key, key_serves(key, DERIVE) ? key : NULL);
    exchange->has_kdf = 0;
    inner_key = exchange->key != NULL ? key_stand_in(key) : key_twin(key);
    return inner_key != NULL && BUILTIN(exchange).keyexch_init(exchange->inner, inner_key, params)
        && follow_params(exchange, params);
}

/* Gives the inner context the real key after all. Starting it again resets two of its parameters. */
static int hand_over(Exchange *exchange)
{
    char kdf[16] = "";
    int mode = -1;
    OSSL_PARAM kept[] = {
        OSSL_PARAM_utf8_string("kdf-type", kdf, sizeof kdf), OSSL_PARAM_int("ecdh-cofactor-mode", &mode), OSSL_PARAM_END
    };
    void *twin = key_twin(exchange->key);

    if (twin == NULL
        || (exchange->type->family == FAMILY_EC && !BUILTIN(exchange).keyexch_get_ctx_params(exchange->inner, kept)))
        return 0;
    kept[0].data_size = strlen(kdf);
    if (!BUILTIN(exchange).keyexch_init(exchange->inner, twin, kept))
        return 0;
    replace(&exchange->key, NULL);
    return 1;
}

static int can_agree(const Key *key, const Key *peer)
{
    return key_serves(key, DERIVE) && peer != NULL && peer->curve == key->curve && peer->has_public;
}

static int keyexch_set_peer(void *context, void *peer)
{
    Exchange *exchange = context;

    if (exchange->key != NULL && can_agree(exchange->key, peer)) {
        replace(&exchange->peer, peer);
        return 1;
    }
    if (exchange->key != NULL && exchange->key->curve != NULL && ((Key *)peer)->curve != NULL
        && exchange->key->curve != ((Key *)peer)->curve)
        return FAIL(PROV_R_MISMATCHING_DOMAIN_PARAMETERS);
    return key_twin(peer) != NULL && (exchange->key == NULL || hand_over(exchange))
        && BUILTIN(exchange).keyexch_set_peer(exchange->inner, key_twin(peer));
}

static int agree(const Exchange *exchange, uint8_t *shared)
{
    const Curve *curve = exchange->key->curve;

    trace_call(curve, DERIVE);
    select_library(&exchange->key->host->library);
    return curve->derive(shared, exchange->key->secret->bytes, exchange->peer->pub, curve->public_bytes) == ECCGEN_OK
        || FAIL(PROV_R_FAILED_DURING_DERIVATION);
}

static int derive_with_kdf(const Exchange *exchange, uint8_t *out, size_t *out_len, size_t room, uint8_t *shared)
{
    char digest[64] = "";
    void *ukm = NULL;
    OSSL_PARAM settings[] = {
        OSSL_PARAM_octet_ptr("kdf-ukm", &ukm, 0),
        OSSL_PARAM_utf8_string("kdf-digest", digest, sizeof digest),
        OSSL_PARAM_size_t("kdf-outlen", out_len),
        OSSL_PARAM_END
    }, inputs[4];
    EVP_KDF *kdf;
    EVP_KDF_CTX *state;
    int ok;

    if (!BUILTIN(exchange).keyexch_get_ctx_params(exchange->inner, settings))
        return 0;
    if (out == NULL)
        return 1;
    if (room < *out_len)
        return FAIL(PROV_R_OUTPUT_BUFFER_TOO_SMALL);
    inputs[0] = OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, digest, 0);
    inputs[1] = OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_KEY, shared, exchange->key->curve->field_bytes);
    inputs[2] = inputs[3] = OSSL_PARAM_construct_end();
    if (ukm != NULL)
        inputs[2] = OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_INFO, ukm, settings[0].return_size);
    kdf = EVP_KDF_fetch(exchange->key->host->library.context, OSSL_KDF_NAME_X963KDF, NULL);
    state = EVP_KDF_CTX_new(kdf);
    ok = state != NULL && agree(exchange, shared) && EVP_KDF_derive(state, out, *out_len, inputs) > 0;
    EVP_KDF_CTX_free(state);
    EVP_KDF_free(kdf);
    return ok;
}

static int derive_plain(const Exchange *exchange, uint8_t *out, size_t *out_len, size_t room, uint8_t *shared)
{
    *out_len = exchange->key->curve->field_bytes;
    if (out == NULL)
        return 1;

    /* The default provider cuts an ECDH secret to fit, and no other. */
    if (room < *out_len && exchange->type->family == FAMILY_XDH)
        return FAIL(PROV_R_OUTPUT_BUFFER_TOO_SMALL);
    if (room < *out_len)
        *out_len = room;
    if (room == 0 || !agree(exchange, shared))
        return 0;
    memcpy(out, shared, *out_len);
    return 1;
}

static int keyexch_derive(void *context, uint8_t *out, size_t *out_len, size_t room)
{
    Exchange *exchange = context;
    uint8_t shared[MAX_FIELD_BYTES];
    int ok;

    if (exchange->key == NULL)
        return BUILTIN(exchange).keyexch_derive(exchange->inner, out, out_len, room);
    if (!can_agree(exchange->key, exchange->peer) && !(exchange->has_kdf && out == NULL))
        return FAIL(PROV_R_MISSING_KEY);
    ok = (exchange->has_kdf ? derive_with_kdf : derive_plain)(exchange, out, out_len, room, shared);
    wipe_secret(shared, sizeof shared);
    return ok;
}

const OSSL_DISPATCH keyexch_functions[] = {
% for name in "freectx dupctx init set_peer derive set_ctx_params get_ctx_params".split():
    EXPORT(KEYEXCH_${name.upper()}, keyexch_${name}),
% endfor
    {0, NULL}
};
