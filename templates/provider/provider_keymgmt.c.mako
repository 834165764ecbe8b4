/* ${notice} */

/* Key management. Plain keys on our curves are handled here, and everything else by a twin. */

#include "provider.h"

static void keymgmt_free(void *key)
{
    key_free(key);
}

static int keymgmt_has(const void *data, int selection)
{
    const Key *key = data;

    if (key == NULL)
        return 0;
    if (key->curve == NULL && key->twin != NULL)
        return BUILTIN(key).keymgmt_has(key->twin, selection);
    return (key->curve != NULL || !HAS(selection, DOMAIN_PARAMETERS))
        && (key->has_public || !HAS(selection, PUBLIC_KEY))
        && (key->secret != NULL || !HAS(selection, PRIVATE_KEY));
}

static int keymgmt_match(const void *first, const void *second, int selection)
{
    Key *a = (Key *)first, *b = (Key *)second;

    if (a->curve == NULL || a->curve != b->curve)
        return key_twin(a) != NULL && key_twin(b) != NULL
            && BUILTIN(a).keymgmt_match(key_twin(a), key_twin(b), selection);
    if (HAS(selection, PUBLIC_KEY) && a->has_public && b->has_public)
        return memcmp(a->pub, b->pub, a->curve->public_bytes) == 0;
    if (HAS(selection, PRIVATE_KEY) && a->secret != NULL && b->secret != NULL) {
        int is_equal = CRYPTO_memcmp(a->secret->bytes, b->secret->bytes, a->curve->private_bytes) == 0;

        eccgen_wipe_registers();
        return is_equal;
    }
    return !HAS(selection, KEYPAIR);
}

static int keymgmt_validate(const void *data, int selection, int depth)
{
    Key *key = (Key *)data;
    const Curve *curve = key->curve;
    uint8_t pub[MAX_PUBLIC_BYTES];
    int forwarded = selection;

    /* A twin may have options for checking its group, and versions differ on checking EdDSA points. */
    if (curve != NULL && curve->family == FAMILY_EDDSA)
        forwarded &= OSSL_KEYMGMT_SELECT_PUBLIC_KEY;
    else if (curve != NULL)
        forwarded &= key_existing_twin(key) != NULL ? OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS : 0;
    if (forwarded != 0 && (key_twin(key) == NULL || !BUILTIN(key).keymgmt_validate(key_twin(key), forwarded, depth)))
        return 0;
    if (curve == NULL)
        return 1;

    /* Both halves were checked on the way in. That leaves the subgroup, and whether they belong together. */
    if (!keymgmt_has(key, selection))
        return FAIL(PROV_R_MISSING_KEY);
    if (HAS(selection, PUBLIC_KEY) && is_sec1(key->type) && curve->has_cofactor
        && curve->check_public_key(key->pub, curve->public_bytes) != ECCGEN_OK)
        return FAIL(PROV_R_INVALID_KEY);
    select_library(&key->host->library);
    if (HAS(selection, PUBLIC_KEY) && HAS(selection, PRIVATE_KEY)
        && (curve->public_key(pub, key->secret->bytes) != ECCGEN_OK || memcmp(pub, key->pub, curve->public_bytes) != 0))
        return FAIL(PROV_R_INVALID_KEY);
    return 1;
}

static int keymgmt_import(void *data, int selection, const OSSL_PARAM params[])
{
    Key *key = data;
    int ok, is_fresh = key->twin == NULL && !key->has_public && key->secret == NULL;
    int may_be_ours = !is_fresh
        || find_curve(key->host, key->type, OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME));

    if (is_fresh && may_be_ours && are_plain(params) && key_read(key, selection, params))
        return 1;
    if (key_twin(key) == NULL)
        return 0;
    ok = BUILTIN(key).keymgmt_import(key->twin, selection, params);
    key_follow_twin(key, ok && may_be_ours);
    return ok;
}

/* The default provider lists the group's point format and then the key's. Its encoders go by the key's, but a key
 * reaches them from here through an import, which takes the first. */
static int deliver_with_own_format(const OSSL_PARAM *params, void *argument)
{
    const Listener *listener = argument;
    const OSSL_PARAM *first = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT);
    const OSSL_PARAM *second = first == NULL ? NULL : OSSL_PARAM_locate_const(first + 1, first->key);
    OSSL_PARAM *copy;
    size_t count = 0;
    int ok;

    if (second == NULL)
        return listener->callback(params, listener->argument);
    while (params[count++].key != NULL)
        continue;
    if ((copy = OPENSSL_memdup(params, count * sizeof *params)) == NULL)
        return 0;
    copy[first - params] = *second;
    ok = listener->callback(copy, listener->argument);
    OPENSSL_free(copy);
    return ok;
}

static int keymgmt_export(void *data, int selection, OSSL_CALLBACK *deliver, void *argument)
{
    Key *key = data;
    Listener listener = {deliver, argument};
    Description description;
    int ok;

    if (key_existing_twin(key) != NULL)
        return BUILTIN(key).keymgmt_export(key_twin(key), selection, deliver_with_own_format, &listener);
    if (key->curve == NULL || !(is_sec1(key->type) ? HAS(selection, DOMAIN_PARAMETERS) : HAS(selection, KEYPAIR)))
        return 0;
    ok = deliver(key_describe(key, selection, &description), argument);
    wipe_secret(description.priv, sizeof description.priv);
    return ok;
}

static void *keymgmt_dup(const void *data, int selection)
{
    const Key *key = data;
    Key *copy = key_new(key->host, key->type);
    void *twin = key_existing_twin(key);

    if (copy == NULL)
        return NULL;
    if (twin != NULL) {
        if ((copy->twin = BUILTIN(key).keymgmt_dup(twin, selection)) == NULL)
            goto fail;
        key_follow_twin(copy, key->curve != NULL && HAS(selection, DOMAIN_PARAMETERS));
        return copy;
    }
    if (HAS(selection, DOMAIN_PARAMETERS))
        copy->curve = key->curve;
    else if (copy->curve == NULL && HAS(selection, KEYPAIR))
        goto fail;
    if (HAS(selection, PUBLIC_KEY)) {
        copy->has_public = key->has_public;
        memcpy(copy->pub, key->pub, sizeof key->pub);
    }
    if (HAS(selection, PRIVATE_KEY) && key->secret != NULL) {
        if ((copy->secret = OPENSSL_secure_malloc(sizeof *key->secret)) == NULL)
            goto fail;
        *copy->secret = *key->secret;
        eccgen_wipe_registers();
    }
    return copy;

fail:
    key_free(copy);
    return NULL;
}

/* Shares the key that a decoder made. */
static void *keymgmt_load(const void *reference, size_t size)
{
    return size == sizeof(Key *) ? key_share(*(Key *const *)reference) : NULL;
}

static int answer(OSSL_PARAM *question, const OSSL_PARAM *fact)
{
    switch (fact->data_type) {
    case OSSL_PARAM_INTEGER:
        return OSSL_PARAM_set_int(question, *(const int *)fact->data);
    case OSSL_PARAM_UTF8_STRING:
        return OSSL_PARAM_set_utf8_string(question, fact->data);
    case OSSL_PARAM_OCTET_STRING:
        return OSSL_PARAM_set_octet_string(question, fact->data, fact->data_size);
    default:
        /* A private key, which comes at the full length of the order. */
        if (question->data_type != fact->data_type || question->data == NULL || question->data_size < fact->data_size)
            return FAIL(PROV_R_OUTPUT_BUFFER_TOO_SMALL);
        question->return_size = question->data_size = fact->data_size;
        memcpy(question->data, fact->data, fact->data_size);
        return 1;
    }
}

/* Returns -1 if it takes a twin to answer. */
static int answer_all(Key *key, OSSL_PARAM *params, const OSSL_PARAM *description)
{
    const Curve *curve = key->curve;
    int category = 0;
    OSSL_PARAM facts[7] = {
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, (int *)&curve->bits),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, (int *)&curve->security_bits),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, (int *)&curve->max_size),
        OSSL_PARAM_int("security-category", &category),
    }, *more = facts + 4;

    if (curve->family == FAMILY_EDDSA)
        *more++ = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, "", 0);
    else if (key->has_public)
        *more++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, key->pub, curve->public_bytes);
    if (is_sec1(key->type))
        *more = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_DEFAULT_DIGEST,
                                                 curve->family == FAMILY_SM2 ? "SM3" : "SHA256", 0);

    for (; params != NULL && params->key != NULL; params++) {
        const OSSL_PARAM *fact = OSSL_PARAM_locate_const(facts, params->key);

        if (fact != NULL || (fact = OSSL_PARAM_locate_const(description, params->key)) != NULL) {
            if (!answer(params, fact))
                return 0;
        } else if (key->type->new_curve == NULL && !IS_PARAM(params, OSSL_PKEY_PARAM_PRIV_KEY)
                   && OSSL_PARAM_locate_const(BUILTIN(key).keymgmt_gettable_params(private_context), params->key)) {
            return -1;
        }
    }
    return 1;
}

static int keymgmt_get_params(void *data, OSSL_PARAM params[])
{
    Key *key = data;

    if (key->curve != NULL && key_existing_twin(key) == NULL) {
        Description description;
        int result = answer_all(key, params, key_describe(key, OSSL_KEYMGMT_SELECT_ALL, &description));

        wipe_secret(description.priv, sizeof description.priv);
        if (result >= 0)
            return result;
    }
    return key_twin(key) != NULL && BUILTIN(key).keymgmt_get_params(key_twin(key), params);
}

/* How TLS hands over the peer's share. A compressed point also sets the key's format, which takes a twin.
 * A new curve has no formats. */
static int takes_share(Key *key, const OSSL_PARAM *params)
{
    return IS_PARAM(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) && params[1].key == NULL
        && key->curve->family != FAMILY_EDDSA && params->data_type == OSSL_PARAM_OCTET_STRING && params->data != NULL
        && (params->data_size == key->curve->public_bytes || key->type->new_curve != NULL)
        && key_set_public(key, params->data, params->data_size);
}

static int keymgmt_set_params(void *data, const OSSL_PARAM params[])
{
    Key *key = data;
    int ok;

    if (params == NULL || params->key == NULL)
        return 1;
    if (key->curve != NULL && key->twin == NULL && takes_share(key, params)) {
        if (key->curve->family == FAMILY_XDH)
            key_forget_secret(key);
        return 1;
    }
    if (key->type->new_curve != NULL && are_plain(params))
        return 1;
    if (key_twin(key) == NULL)
        return 0;
    ok = BUILTIN(key).keymgmt_set_params(key->twin, params);
    key_follow_twin(key, ok && key->curve != NULL);
    return ok;
}

/* ---- Generation ---- */

typedef struct {
    KeyType *type;
    void *inner;
    Host *host;
    int selection, is_plain;
    const Curve *curve;
    Key *pattern;
} Generator;

static void keymgmt_gen_cleanup(void *context)
{
    Generator *generator = context;

    if (generator == NULL)
        return;
    if (generator->inner != NULL)
        BUILTIN(generator).keymgmt_gen_cleanup(generator->inner);
    key_free(generator->pattern);
    OPENSSL_free(generator);
}

static int keymgmt_gen_set_params(void *context, const OSSL_PARAM params[])
{
    Generator *generator = context;
    const OSSL_PARAM *group = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME);

    if (group != NULL)
        generator->curve = find_curve(generator->host, generator->type, group);
    generator->is_plain = generator->is_plain && are_plain(params);
    if (generator->type->new_curve != NULL && (generator->curve == NULL || !generator->is_plain))
        return FAIL(PROV_R_NOT_SUPPORTED);
    return params == NULL || BUILTIN(generator).keymgmt_gen_set_params(generator->inner, params);
}

void *generator_new(Host *host, KeyType *type, int selection, const OSSL_PARAM *params)
{
    Generator *generator = OPENSSL_malloc(sizeof *generator);

    if (generator == NULL)
        return NULL;
    *generator = (Generator){type, NULL, host, selection, 1, find_curve(host, type, NULL), NULL};
    generator->inner = type->builtin.keymgmt_gen_init(BUILTIN_CONTEXT(host), selection, NULL);
    if (generator->inner != NULL && keymgmt_gen_set_params(generator, params))
        return generator;
    keymgmt_gen_cleanup(generator);
    return NULL;
}

static int keymgmt_gen_set_template(void *context, void *pattern)
{
    Generator *generator = context;

    if (!keymgmt_has(pattern, OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS))
        return 0;
    key_free(generator->pattern);
    generator->pattern = key_share(pattern);
    return 1;
}

static int generate(Key *key)
{
    const Curve *curve = key->curve;
    Secret *secret = key->secret = OPENSSL_secure_zalloc(sizeof *key->secret);

    trace_call(curve, KEYGEN);
    select_library(&key->host->library);
    key->has_public = 1;
    if (secret == NULL)
        return 0;
    if (curve->family == FAMILY_EDDSA)
        return eccgen_host_random(secret->bytes, curve->private_bytes)
            && curve->expand(&secret->expanded, key->pub, secret->bytes) == ECCGEN_OK;
    return curve->keypair(key->pub, secret->bytes) == ECCGEN_OK;
}

static void *keymgmt_gen(void *context, OSSL_CALLBACK *progress, void *argument)
{
    Generator *generator = context;
    Key *pattern = generator->pattern, *key = key_new(generator->host, generator->type);
    const Curve *curve = pattern != NULL ? pattern->curve : generator->curve;
    int wants_pair = HAS(generator->selection, KEYPAIR);
    int is_plain = generator->is_plain && (pattern == NULL || key_existing_twin(pattern) == NULL);

    if (key == NULL)
        return NULL;
    if (curve != NULL && is_plain && (curve->serves[KEYGEN] || !wants_pair)) {
        key->curve = curve;
        if (!wants_pair || generate(key))
            return key;
        ERR_raise(ERR_LIB_PROV, PROV_R_FAILED_TO_GENERATE_KEY);
    } else if (generator->type->new_curve == NULL
               && (pattern == NULL
                   || (key_twin(pattern) != NULL
                       && BUILTIN(key).keymgmt_gen_set_template(generator->inner, key_twin(pattern))))
               && (key->twin = BUILTIN(key).keymgmt_gen(generator->inner, progress, argument)) != NULL) {
        /* Where OpenSSL generates faster, reading the key back would lose what that gains. */
        key_follow_twin(key, curve != NULL && curve->serves[KEYGEN]);
        return key;
    }
    key_free(key);
    return NULL;
}

const OSSL_DISPATCH keymgmt_functions[] = {
% for name in "free has match validate import export dup load get_params set_params gen_set_template gen_set_params gen gen_cleanup".split():
    EXPORT(KEYMGMT_${name.upper()}, keymgmt_${name}),
% endfor
    {0, NULL}
};
