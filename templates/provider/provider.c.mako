<%! from importlib.metadata import version %>\
/* ${notice} */

/* The entry point, and the lists of algorithms and TLS groups. */

#include <pthread.h>

#include "provider.h"

#include <openssl/ec.h>
#include <openssl/prov_ssl.h>
#include <openssl/provider.h>

#define MAX_FUNCTIONS 40

/* The tables are the same for every library context, and last as long as the process. */
void *private_context;
OSSL_LIB_CTX *private_library;
static OSSL_PROVIDER *builtin_provider;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int started, has_foreign_host;
static OSSL_DISPATCH functions[ALGORITHM_COUNT][TYPE_COUNT][MAX_FUNCTIONS];
static OSSL_ALGORITHM algorithms[ALGORITHM_COUNT][TYPE_COUNT + 1];
static OSSL_ALGORITHM all_encoders[MAX_FORWARDED_ENCODERS${f" + ENCODER_COUNT * {len(new_types)}" if new_types else ""} + 1];
static size_t encoder_count;
% if file_oids:
static OSSL_ALGORITHM all_decoders[DECODER_COUNT + 1];
% endif

static const int operation_ids[ALGORITHM_COUNT] = {OSSL_OP_KEYMGMT, OSSL_OP_SIGNATURE, OSSL_OP_KEYEXCH};
static const OSSL_DISPATCH *const wrappers[ALGORITHM_COUNT] = {
    keymgmt_functions, signature_functions, keyexch_functions
};

/* `names` has colons between its members. */
static int lists_name(const char *names, const char *name)
{
    size_t len = strlen(name);

    for (;; names++) {
        if (OPENSSL_strncasecmp(names, name, len) == 0 && (names[len] == ':' || names[len] == '\0'))
            return 1;
        if ((names = strchr(names, ':')) == NULL)
            return 0;
    }
}

static const OSSL_ALGORITHM *find_algorithm(const OSSL_ALGORITHM *list, const char *name)
{
    for (; list != NULL && list->algorithm_names != NULL; list++)
        if (lists_name(list->algorithm_names, name))
            return list;
    return NULL;
}

static const OSSL_ALGORITHM *find_builtin(int kind, const char *name)
{
    int no_cache;

    return find_algorithm(OSSL_PROVIDER_query_operation(builtin_provider, operation_ids[kind], &no_cache), name);
}

const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *list, int id)
{
    for (; list->function_id != 0; list++)
        if (list->function_id == id)
            return list;
    return NULL;
}

static void keep_builtin(Builtin *builtin, int kind, const OSSL_DISPATCH *function)
{
<%text>#define KEEP(ID, name) \
    case OSSL_FUNC_##ID: builtin->name = (OSSL_FUNC_##name##_fn *)function->function; break;</%text>
    if (kind == KEYMGMT)
        switch (function->function_id) { KEYMGMT_FUNCTIONS(KEEP) }
    else if (kind == SIGNATURE)
        switch (function->function_id) { SIGNATURE_FUNCTIONS(KEEP) }
    else
        switch (function->function_id) { KEYEXCH_FUNCTIONS(KEEP) }
}

/* These take no context, so the default provider's own serve. A new curve's algorithms go by its own name. */
static int can_borrow(const KeyType *type, int kind, int id)
{
    if (kind == KEYMGMT && (id == OSSL_FUNC_KEYMGMT_IMPORT_TYPES || id == OSSL_FUNC_KEYMGMT_EXPORT_TYPES))
        return 1;
    return type->new_curve == NULL
        && ((kind == KEYMGMT && id == OSSL_FUNC_KEYMGMT_QUERY_OPERATION_NAME)
            || (kind == SIGNATURE && id == OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES));
}

/* Offers just the functions that the default provider has in this version of OpenSSL. */
static void wrap(KeyType *type, int kind, const OSSL_DISPATCH *theirs, OSSL_DISPATCH *ours)
{
    for (; theirs->function_id != 0; theirs++) {
        const OSSL_DISPATCH *function = find_function(wrappers[kind], theirs->function_id);

        if (function == NULL)
            function = find_function(type->bound[kind], theirs->function_id);
        if (function == NULL && can_borrow(type, kind, theirs->function_id))
            function = theirs;
        if (function != NULL)
            *ours++ = *function;
        keep_builtin(&type->builtin, kind, theirs);
    }
}

static void append(OSSL_ALGORITHM *list, const char *names, const char *properties, const OSSL_DISPATCH *implementation)
{
    while (list->algorithm_names != NULL)
        list++;
    *list = (OSSL_ALGORITHM){names, properties, implementation, NULL};
}

static void offer_builtin_encoders(const char *name)
{
    static size_t wrapped_count;
    int no_cache;
    const OSSL_ALGORITHM *builtin = OSSL_PROVIDER_query_operation(builtin_provider, OSSL_OP_ENCODER, &no_cache);

    for (; (builtin = find_algorithm(builtin, name)) != NULL; builtin++)
        if (wrap_encoder(&all_encoders[encoder_count], builtin, wrapped_count))
            encoder_count++, wrapped_count++;
}

/* A type of which nothing is served stays with the default provider altogether. */
static void offer(size_t index)
{
    KeyType *type = key_types[index];
    const Curve *const *curve = type->curves;

    while (*curve != NULL && !serves_anything(*curve))
        curve++;
    for (int kind = 0; *curve != NULL && kind < ALGORITHM_COUNT; kind++) {
        const OSSL_ALGORITHM *builtin = type->bound[kind] ? find_builtin(kind, type->builtin_names[kind]) : NULL;

        if (builtin == NULL)
            continue;
        wrap(type, kind, builtin->implementation, functions[kind][index]);
        append(algorithms[kind], type->new_curve ? (*curve)->name : builtin->algorithm_names, PROPERTIES,
               functions[kind][index]);
    }
    if (*curve != NULL && type->new_curve == NULL && is_sec1(type))
        offer_builtin_encoders(type->builtin_names[KEYMGMT]);
% if new_types:
    for (int i = 0; type->new_curve != NULL && i < ENCODER_COUNT; i++, encoder_count++)
        append(all_encoders, type->curves[0]->name, encoders[i].properties, encoders[i].functions);
% endif
}

static int differs_from_group(const OSSL_PARAM *group, void *argument)
{
    const KeyType *type = argument;
    const char *name = OSSL_PARAM_locate_const(group, OSSL_CAPABILITY_TLS_GROUP_NAME)->data;
    unsigned id = 0;

    OSSL_PARAM_get_uint(OSSL_PARAM_locate_const(group, OSSL_CAPABILITY_TLS_GROUP_ID), &id);
    return id != type->new_curve->code_point && OPENSSL_strcasecmp(name, type->curves[0]->name) != 0;
}

static int equals(const eccgen_bytes *own, const uint8_t *data, size_t len)
{
    return len == own->len && memcmp(data, own->data, len) == 0;
}

static int has_generator(int nid, const eccgen_bytes *generator)
{
    EC_GROUP *group = EC_GROUP_new_by_curve_name_ex(private_library, NULL, nid);
    uint8_t point[MAX_PUBLIC_BYTES];
    size_t len = group == NULL ? 0 : EC_POINT_point2oct(
        group, EC_GROUP_get0_generator(group), POINT_CONVERSION_UNCOMPRESSED, point, sizeof point, NULL);

    EC_GROUP_free(group);
    return equals(generator, point, len);
}

/* A patched OpenSSL has the OID for this very curve. Looking the OID up would wait for the configuration, which
 * is still loading, so this goes through the built-in curves. */
static int oid_is_free(const NewCurve *own)
{
    size_t count = EC_get_builtin_curves(NULL, 0);
    EC_builtin_curve *builtins = OPENSSL_malloc(count * sizeof *builtins);
    int is_free = builtins != NULL && EC_get_builtin_curves(builtins, count) == count;

    for (size_t i = 0; is_free && i < count; i++) {
        const ASN1_OBJECT *oid = OBJ_nid2obj(builtins[i].nid);

        if (equals(&own->oid, OBJ_get0_data(oid), OBJ_length(oid)))
            is_free = has_generator(builtins[i].nid, &own->generator);
    }
    OPENSSL_free(builtins);
    return is_free;
}

/* A new curve would capture the keys of a type that has its name, and be taken for a group that has its number.
 * Under another curve's OID, its key files would open as keys of that curve. */
static int names_are_free(void)
{
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        KeyType *type = key_types[i];
        const char *name = type->curves[0]->name;

        if (type->new_curve == NULL)
            continue;
        if (find_builtin(KEYMGMT, name) != NULL) {
            ERR_raise_data(ERR_LIB_PROV, ERR_R_INIT_FAIL, "OpenSSL already has a key type called %s", name);
            return 0;
        }
        if (!oid_is_free(type->new_curve)) {
            ERR_raise_data(ERR_LIB_PROV, ERR_R_INIT_FAIL, "OpenSSL gives the OID of %s to another curve", name);
            return 0;
        }
        if (type->new_curve->code_point != 0
            && !OSSL_PROVIDER_get_capabilities(builtin_provider, "TLS-GROUP", differs_from_group, type)) {
            ERR_raise_data(ERR_LIB_PROV, ERR_R_INIT_FAIL, "OpenSSL already has a TLS group called %s or numbered %u",
                           name, type->new_curve->code_point);
            return 0;
        }
    }
    return 1;
}

static int start(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
    if (private_library == NULL && (private_library = OSSL_LIB_CTX_new_from_dispatch(handle, core)) == NULL)
        return 0;
    if (builtin_provider == NULL && (builtin_provider = OSSL_PROVIDER_load(private_library, "default")) == NULL)
        return 0;
    if (!names_are_free())
        return 0;
    private_context = OSSL_PROVIDER_get0_provider_ctx(builtin_provider);
    choose_operations();
    for (size_t i = 0; i < TYPE_COUNT; i++)
        offer(i);
% if file_oids:
    for (int i = 0; i < DECODER_COUNT; i++)
        append(all_decoders, "EC", decoders[i].properties, decoders[i].functions);
% endif
    trace_plan();
    return 1;
}

static int record_builtin(OSSL_PROVIDER *provider, void *argument)
{
    Host *host = argument;

    if (OSSL_PROVIDER_get0_dispatch(provider) == OSSL_PROVIDER_get0_dispatch(builtin_provider))
        __atomic_store_n(&host->builtin_context, OSSL_PROVIDER_get0_provider_ctx(provider), __ATOMIC_RELEASE);
    return 1;
}

/* The default provider may be loaded after this one, or never. The library context keeps it once it has been. */
static int find_host_builtin(Host *host)
{
    if (host->library.context != NULL && BUILTIN_CONTEXT(host) == NULL)
        OSSL_PROVIDER_do_all(host->library.context, record_builtin, host);
    return BUILTIN_CONTEXT(host) != NULL;
}

static const OSSL_ALGORITHM *query_operation(void *provider, int operation, int *no_cache)
{
    const OSSL_ALGORITHM *list = operation == OSSL_OP_ENCODER ? all_encoders : NULL;

% if file_oids:
    if (operation == OSSL_OP_DECODER)
        list = all_decoders;
% endif
    for (int kind = 0; kind < ALGORITHM_COUNT; kind++)
        if (operation == operation_ids[kind])
            list = algorithms[kind];
    *no_cache = list != NULL && !find_host_builtin(provider);
    return *no_cache ? NULL : list;
}

/* TLS drops a signature scheme, and in 3.0 a group, unless the provider of its key type announces it. */
static int repeat(const OSSL_PARAM *entry, void *argument)
{
    static const char *const key_type_params[] = {
        "tls-group-alg", "tls-sigalg-keytype", "tls-sigalg-sig-name", "tls-sigalg-name"
    };
    const Listener *listener = argument;
    const OSSL_PARAM *type = NULL;

    for (size_t i = 0; type == NULL && i < sizeof key_type_params / sizeof *key_type_params; i++)
        type = OSSL_PARAM_locate_const(entry, key_type_params[i]);
    return type == NULL || find_algorithm(algorithms[KEYMGMT], type->data) == NULL
        || listener->callback(entry, listener->argument);
}

static int announce_group(const KeyType *type, const Listener *listener)
{
    char *name = (char *)type->curves[0]->name;
    unsigned id = type->new_curve->code_point, bits = (unsigned)type->curves[0]->security_bits;
    int first = TLS1_3_VERSION, unbounded = 0, never = -1;
    OSSL_PARAM group[] = {
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, name, strlen(name)),
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, name, strlen(name)),
        OSSL_PARAM_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, name, strlen(name)),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &id),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &bits),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &first),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &unbounded),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &never),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &never),
        OSSL_PARAM_END
    };

    return listener->callback(group, listener->argument);
}

static int get_capabilities(void *provider, const char *capability, OSSL_CALLBACK *callback, void *argument)
{
    Listener listener = {callback, argument};

    if (!find_host_builtin(provider))
        return 1;
    for (size_t i = 0; i < TYPE_COUNT && OPENSSL_strcasecmp(capability, "TLS-GROUP") == 0; i++)
        if (key_types[i]->new_curve && key_types[i]->new_curve->code_point && !announce_group(key_types[i], &listener))
            return 0;
    return OSSL_PROVIDER_get_capabilities(builtin_provider, capability, repeat, &listener);
}

static const OSSL_PARAM *gettable_params(void *provider)
{
    static const OSSL_PARAM gettable[] = {
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, NULL, 0),
        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, NULL, 0),
        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, NULL),
        OSSL_PARAM_END
    };

    (void)provider;
    return gettable;
}

static int get_params(void *provider, OSSL_PARAM params[])
{
    OSSL_PARAM *p;

    (void)provider;
    return ((p = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_NAME)) == NULL || OSSL_PARAM_set_utf8_ptr(p, "eccgen"))
        && ((p = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_VERSION)) == NULL || OSSL_PARAM_set_utf8_ptr(p, "${version('eccgen')}"))
        && ((p = OSSL_PARAM_locate(params, OSSL_PROV_PARAM_STATUS)) == NULL || OSSL_PARAM_set_int(p, 1));
}

int provider_has_started(void)
{
    int answer;

    pthread_mutex_lock(&lock);
    answer = started || has_foreign_host;
    if (!started && builtin_provider != NULL)
        names_are_free(); /* For its error, which OpenSSL has dropped once. */
    pthread_mutex_unlock(&lock);
    return answer;
}

static void teardown(void *provider)
{
    Host *host = provider;

    for (int hash = 0; hash <= ECCGEN_SHAKE256; hash++)
        EVP_MD_free(host->library.digests[hash]);
    OPENSSL_free(host);
}

/* The application's library context, or NULL if it belongs to another copy of libcrypto than the module's. A child
 * context would work across copies, but has random generators of its own, which [random] does not configure. */
static OSSL_LIB_CTX *get_host_library(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core)
{
    const OSSL_DISPATCH *marker = find_function(core, OSSL_FUNC_CRYPTO_SECURE_ALLOCATED);
    const OSSL_DISPATCH *getter = find_function(core, OSSL_FUNC_CORE_GET_LIBCTX);
    OSSL_LIB_CTX *library;

    if (marker == NULL || getter == NULL || OSSL_FUNC_CRYPTO_secure_allocated(marker) != CRYPTO_secure_allocated)
        return NULL;
    library = (OSSL_LIB_CTX *)OSSL_FUNC_core_get_libctx(getter)(handle);

    /* NULL stands for this thread's default context, which this call returns without changing it. */
    return library != NULL ? library : OSSL_LIB_CTX_set0_default(NULL);
}

__attribute__((visibility("default")))
int OSSL_provider_init(
    const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core, const OSSL_DISPATCH **out, void **provider)
{
    static const OSSL_DISPATCH provider_functions[] = {
        EXPORT(PROVIDER_TEARDOWN, teardown),
        EXPORT(PROVIDER_QUERY_OPERATION, query_operation),
        EXPORT(PROVIDER_GET_CAPABILITIES, get_capabilities),
        EXPORT(PROVIDER_GETTABLE_PARAMS, gettable_params),
        EXPORT(PROVIDER_GET_PARAMS, get_params),
        {0, NULL}
    };
    Host *host = OPENSSL_zalloc(sizeof *host);
    int ok;

    if (host == NULL)
        return 0;
    host->library.context = get_host_library(handle, core);
    pthread_mutex_lock(&lock);
    if (host->library.context == NULL)
        ok = has_foreign_host = 1; /* The provider loads, and offers nothing. */
    else
        ok = started = started || start(handle, core);
    pthread_mutex_unlock(&lock);
    if (!ok) {
        teardown(host);
        return 0;
    }
    *out = provider_functions;
    *provider = host;
    return 1;
}
