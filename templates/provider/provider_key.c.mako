/* ${notice} */

/* Keys: as bytes for the generated code, as parameters, and as twins in the default provider. */

#include "provider.h"

static const int zero = 0;

/* The options of an EC key, at their default values. */
static const OSSL_PARAM plain_options[] = {
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_ENCODING, "named_curve", sizeof "named_curve" - 1),
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT, "uncompressed", sizeof "uncompressed" - 1),
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_EC_GROUP_CHECK_TYPE, "default", sizeof "default" - 1),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_EC_DECODED_FROM_EXPLICIT_PARAMS, (int *)&zero),
    OSSL_PARAM_int(OSSL_PKEY_PARAM_USE_COFACTOR_ECDH, (int *)&zero),
    OSSL_PARAM_END
};

static int is_plain_option(const OSSL_PARAM *param)
{
    const OSSL_PARAM *plain = OSSL_PARAM_locate_const(plain_options, param->key);
    int value;

    if (plain == NULL)
        return IS_PARAM(param, OSSL_PKEY_PARAM_EC_INCLUDE_PUBLIC) && OSSL_PARAM_get_int(param, &value) && value == 1;
    if (plain->data_type == OSSL_PARAM_INTEGER)
        return OSSL_PARAM_get_int(param, &value) && value == 0;
    return param->data_type == OSSL_PARAM_UTF8_STRING && param->data != NULL && strcmp(param->data, plain->data) == 0;
}

int are_plain(const OSSL_PARAM *params)
{
    for (; params != NULL && params->key != NULL; params++)
        if (!IS_PARAM(params, OSSL_PKEY_PARAM_GROUP_NAME) && !IS_PARAM(params, OSSL_PKEY_PARAM_PUB_KEY)
            && !IS_PARAM(params, OSSL_PKEY_PARAM_PRIV_KEY) && !is_plain_option(params))
            return 0;
    return 1;
}

int understands(const OSSL_PARAM *params, const OSSL_PARAM *settable, const char *const *understood)
{
    for (; params != NULL && params->key != NULL; params++) {
        const char *const *name = understood;

        while (*name != NULL && !IS_PARAM(params, *name))
            name++;
        if (*name == NULL && OSSL_PARAM_locate_const(settable, params->key) != NULL) {
            ERR_raise_data(ERR_LIB_PROV, PROV_R_NOT_SUPPORTED, "eccgen does not take the parameter %s", params->key);
            return 0;
        }
    }
    return 1;
}

static const Curve *find_served_curve(const KeyType *type, const OSSL_PARAM *group)
{
    if (group == NULL)
        return type->family != FAMILY_EC || type->new_curve != NULL ? type->curves[0] : NULL;
    if (group->data_type != OSSL_PARAM_UTF8_STRING || group->data == NULL)
        return NULL;
    for (const Curve *const *curve = type->curves; *curve != NULL; curve++)
        if (OPENSSL_strcasecmp(group->data, (*curve)->name) == 0
            || OPENSSL_strcasecmp(group->data, (*curve)->alias) == 0)
            return serves_anything(*curve) ? *curve : NULL;
    return NULL;
}

const Curve *find_curve(Host *host, const KeyType *type, const OSSL_PARAM *group)
{
    const Curve *curve = find_served_curve(type, group);

    select_library(&host->library);
    if (curve == NULL || pass_self_test(curve))
        return curve;
    if (type->new_curve != NULL)
        ERR_raise_data(ERR_LIB_PROV, PROV_R_SELF_TEST_KAT_FAILURE, "eccgen's code for %s is disabled", curve->name);
    return NULL;
}

Key *key_new(Host *host, KeyType *type)
{
    const Curve *curve = find_curve(host, type, NULL);
    Key *key = curve == NULL && type->new_curve != NULL ? NULL : OPENSSL_zalloc(sizeof *key);

    if (key != NULL) {
        key->type = type;
        key->host = host;
        key->curve = curve;
        key->references = 1;
    }
    return key;
}

Key *key_share(Key *key)
{
    if (key != NULL)
        __atomic_add_fetch(&key->references, 1, __ATOMIC_RELAXED);
    return key;
}

void key_forget_secret(Key *key)
{
    OPENSSL_secure_clear_free(key->secret, sizeof *key->secret);
    key->secret = NULL;
}

void key_free(Key *key)
{
    if (key == NULL || __atomic_sub_fetch(&key->references, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    if (key->twin != NULL)
        key->type->builtin.keymgmt_free(key->twin);
    key_forget_secret(key);
    OPENSSL_free(key);
}

int key_serves(const Key *key, Operation operation)
{
    int needs_public = operation == VERIFY || key->type->family == FAMILY_SM2;

    return key->curve != NULL && key->curve->serves[operation] && (key->has_public || !needs_public)
        && (key->secret != NULL || operation == VERIFY);
}

int key_set_public(Key *key, const uint8_t *pub, size_t len)
{
    const Curve *curve = key->curve;
    uint8_t point[MAX_PUBLIC_BYTES];

    if (is_sec1(key->type) ? curve->decompress(point, pub, len) != ECCGEN_OK : len != curve->public_bytes)
        return 0;
    memcpy(key->pub, is_sec1(key->type) ? point : pub, curve->public_bytes);
    return key->has_public = 1;
}

int key_set_private(Key *key, const uint8_t *priv)
{
    const Curve *curve = key->curve;
    uint8_t pub[MAX_PUBLIC_BYTES];

    if (is_sec1(key->type) && !is_private_key(curve, priv))
        return 0;
    if (key->secret == NULL && (key->secret = OPENSSL_secure_zalloc(sizeof *key->secret)) == NULL)
        return 0;
    memcpy(key->secret->bytes, priv, curve->private_bytes);
    eccgen_wipe_registers();
    select_library(&key->host->library);

    /* As in the default provider, X and Ed keys get a public half if none was given, and from 4.0 all keys do. */
    if (curve->family == FAMILY_EDDSA)
        return curve->expand(&key->secret->expanded, pub, priv) == ECCGEN_OK
            && (key->has_public ? memcmp(pub, key->pub, curve->public_bytes) == 0
                                : key_set_public(key, pub, curve->public_bytes));
    return key->has_public || (is_sec1(key->type) && !RUNNING_FROM(4, 0))
        || (curve->public_key(pub, priv) == ECCGEN_OK && key_set_public(key, pub, curve->public_bytes));
}

/* Where a native integer of `len` bytes keeps its byte of weight 256^i. */
static size_t native_index(size_t i, size_t len)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? i : len - 1 - i;
}

/* A scalar may be short, or padded with zeros. A BIGNUM on the way would reveal its length. */
static int read_private(Key *key, const OSSL_PARAM *param)
{
    const uint8_t *data = param->data;
    size_t len = key->curve->private_bytes;
    uint8_t priv[MAX_PRIVATE_BYTES] = {0}, excess = 0;
    int ok;

    if (data == NULL
        || param->data_type != (is_sec1(key->type) ? OSSL_PARAM_UNSIGNED_INTEGER : OSSL_PARAM_OCTET_STRING))
        return 0;
    if (!is_sec1(key->type))
        return param->data_size == len && key_set_private(key, data);
    for (size_t i = 0; i < param->data_size; i++) {
        if (i < len)
            priv[len - 1 - i] = data[native_index(i, param->data_size)];
        else
            excess |= data[native_index(i, param->data_size)];
    }
    ok = excess == 0 && key_set_private(key, priv);
    wipe_secret(priv, sizeof priv);
    return ok;
}

static void clear(Key *key)
{
    key->curve = key->twin == NULL ? find_curve(key->host, key->type, NULL) : NULL;
    key->has_public = 0;
    key_forget_secret(key);
}

int key_read(Key *key, int selection, const OSSL_PARAM *params)
{
    const OSSL_PARAM *pub = HAS(selection, KEYPAIR) ? OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PUB_KEY) : NULL;
    const OSSL_PARAM *priv = HAS(selection, PRIVATE_KEY)
        ? OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_PRIV_KEY) : NULL;
    int ok;

    key->curve = find_curve(key->host, key->type, OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_GROUP_NAME));
    ok = key->curve != NULL
        && (is_sec1(key->type) ? HAS(selection, DOMAIN_PARAMETERS) : pub != NULL || priv != NULL)
        && (pub == NULL
            || (pub->data_type == OSSL_PARAM_OCTET_STRING && pub->data != NULL
                && key_set_public(key, pub->data, pub->data_size)))
        && (priv == NULL || read_private(key, priv));
    if (!ok)
        clear(key);
    return ok;
}

const OSSL_PARAM *key_describe(const Key *key, int selection, Description *description)
{
    const Curve *curve = key->curve;
    size_t len = curve->private_bytes;
    OSSL_PARAM *p = description->params;

    if (is_sec1(key->type)) {
        *p++ = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, (char *)curve->name, 0);
        for (const OSSL_PARAM *option = plain_options; option->key != NULL; option++)
            *p++ = *option;
    }
    if (HAS(selection, KEYPAIR) && key->has_public)
        *p++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (void *)key->pub, curve->public_bytes);
    if (HAS(selection, PRIVATE_KEY) && key->secret != NULL && is_sec1(key->type)) {
        for (size_t i = 0; i < len; i++)
            description->priv[native_index(i, len)] = key->secret->bytes[len - 1 - i];
        *p++ = OSSL_PARAM_construct_BN(OSSL_PKEY_PARAM_PRIV_KEY, description->priv, len);
    } else if (HAS(selection, PRIVATE_KEY) && key->secret != NULL) {
        *p++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, key->secret->bytes, len);
    }
    *p = OSSL_PARAM_construct_end();
    return description->params;
}

/* Fills *slot with a key of the default provider, which is empty if `params` is NULL. Threads may race to do so. */
static void *make_builtin_key(const Builtin *builtin, void *context, void **slot, const OSSL_PARAM *params)
{
    void *made = builtin->keymgmt_new(context), *first = NULL;

    if (made == NULL)
        return NULL;
    if ((params == NULL || builtin->keymgmt_import(made, OSSL_KEYMGMT_SELECT_ALL, params))
        && __atomic_compare_exchange_n(slot, &first, made, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    builtin->keymgmt_free(made);
    return first;
}

void *key_existing_twin(const Key *key)
{
    return __atomic_load_n(&key->twin, __ATOMIC_ACQUIRE);
}

void *key_copy_to_builtin(const Key *key, void **slot)
{
    int is_empty = key->curve == NULL || (!is_sec1(key->type) && !key->has_public);
    Description description;
    void *copy = make_builtin_key(&key->type->builtin, BUILTIN_CONTEXT(key->host), slot,
                                  is_empty ? NULL : key_describe(key, OSSL_KEYMGMT_SELECT_ALL, &description));

    wipe_secret(description.priv, sizeof description.priv);
    return copy;
}

void *key_twin(Key *key)
{
    void *twin = key_existing_twin(key);

    if (twin != NULL)
        return twin;
    if (key->type->new_curve != NULL) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_NOT_SUPPORTED, "%s does not take this key or parameter",
                       key->type->curves[0]->name);
        return NULL;
    }
    return key_copy_to_builtin(key, &key->twin);
}

static int read_twin(const OSSL_PARAM *params, void *argument)
{
    Key *key = argument;
    const OSSL_PARAM *encoding = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_EC_ENCODING);
    const OSSL_PARAM *origin = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_EC_DECODED_FROM_EXPLICIT_PARAMS);

    /* Explicit parameters stay with the default provider, even if it has put a name to them. */
    if ((encoding == NULL || is_plain_option(encoding)) && (origin == NULL || is_plain_option(origin)))
        key_read(key, OSSL_KEYMGMT_SELECT_ALL, params);
    return 1;
}

void key_follow_twin(Key *key, int may_be_ours)
{
    const Builtin *builtin = &key->type->builtin;

    clear(key);
    if (may_be_ours && (is_sec1(key->type) || builtin->keymgmt_has(key->twin, OSSL_KEYMGMT_SELECT_PUBLIC_KEY)))
        builtin->keymgmt_export(key->twin, OSSL_KEYMGMT_SELECT_ALL, read_twin, key);
}

void *key_stand_in(const Key *key)
{
    static const OSSL_PARAM any_group[] = {
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, "P-256", sizeof "P-256" - 1), OSSL_PARAM_END
    };
    KeyType *type = key->type;
    void *found = key_existing_twin(key);

    if (found != NULL || (found = __atomic_load_n(&type->stand_in, __ATOMIC_ACQUIRE)) != NULL)
        return found;
    return make_builtin_key(&type->builtin, private_context, &type->stand_in,
                            type->family == FAMILY_EC ? any_group : NULL);
}
