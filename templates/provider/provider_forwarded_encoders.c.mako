/* ${notice} */

/* Passes EC and SM2 keys straight to the default provider's encoders. Otherwise OpenSSL would export and import the
 * key, which changes some explicit parameters and fails for an EC key on the SM2 curve. */

#include "provider.h"

#define CALL(encoder, ID, name) OSSL_FUNC_encoder_${"##"}name(find_function((encoder)->functions, OSSL_FUNC_ENCODER_${"##"}ID))

typedef struct {
    const OSSL_DISPATCH *functions;
    void *inner;
} Encoder;

static struct {
    const OSSL_DISPATCH *builtin;
    OSSL_DISPATCH functions[8];
    char properties[128];
} wrappers[MAX_FORWARDED_ENCODERS];

static void *create_encoder(Host *host, size_t index)
{
    Encoder *encoder = OPENSSL_malloc(sizeof *encoder);

    if (encoder == NULL)
        return NULL;
    encoder->functions = wrappers[index].builtin;
    if ((encoder->inner = CALL(encoder, NEWCTX, newctx)(BUILTIN_CONTEXT(host))) != NULL)
        return encoder;
    OPENSSL_free(encoder);
    return NULL;
}

static void free_encoder(void *context)
{
    Encoder *encoder = context;

    if (encoder != NULL)
        CALL(encoder, FREECTX, freectx)(encoder->inner);
    OPENSSL_free(encoder);
}

static int set_params(void *context, const OSSL_PARAM params[])
{
    Encoder *encoder = context;

    return CALL(encoder, SET_CTX_PARAMS, set_ctx_params)(encoder->inner, params);
}

/* A key without a twin gets a temporary copy, since a twin would slow its later operations. */
static int encode_key(void *context, OSSL_CORE_BIO *out, const void *data, const OSSL_PARAM abstract[], int selection,
                      OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    Encoder *encoder = context;
    const Key *key = data;
    void *copy = NULL, *twin;
    int ok;

    if (key == NULL || ((twin = key_existing_twin(key)) == NULL && (twin = key_copy_to_builtin(key, &copy)) == NULL))
        return 0;
    ok = CALL(encoder, ENCODE, encode)(encoder->inner, out, twin, abstract, selection, ask, argument);
    if (copy != NULL)
        BUILTIN(key).keymgmt_free(copy);
    return ok;
}

/* OpenSSL does not tell a constructor which encoder it is for, so each index has its own. */
% for index in range(max_forwarded_encoders):
static void *create_encoder_${index}(void *host) { return create_encoder(host, ${index}); }
% endfor

static OSSL_FUNC_encoder_newctx_fn *const constructors[MAX_FORWARDED_ENCODERS] = {
% for start in range(0, max_forwarded_encoders, 5):
    ${" ".join(f"create_encoder_{index}," for index in range(start, start + 5))}
% endfor
};

int wrap_encoder(OSSL_ALGORITHM *wrapper, const OSSL_ALGORITHM *builtin, size_t index)
{
    const char *format = strstr(builtin->property_definition, "output=");
    OSSL_DISPATCH *next;

    if (index >= MAX_FORWARDED_ENCODERS || format == NULL)
        return 0;
    wrappers[index].builtin = builtin->implementation;
    next = wrappers[index].functions;
    *next++ = (OSSL_DISPATCH)EXPORT(ENCODER_NEWCTX, constructors[index]);
    *next++ = (OSSL_DISPATCH)EXPORT(ENCODER_FREECTX, free_encoder);
    *next++ = (OSSL_DISPATCH)EXPORT(ENCODER_ENCODE, encode_key);
    for (const OSSL_DISPATCH *function = builtin->implementation; function->function_id != 0; function++) {
        if (function->function_id == OSSL_FUNC_ENCODER_SET_CTX_PARAMS)
            *next++ = (OSSL_DISPATCH)EXPORT(ENCODER_SET_CTX_PARAMS, set_params);
        else if (function->function_id == OSSL_FUNC_ENCODER_SETTABLE_CTX_PARAMS
                 || function->function_id == OSSL_FUNC_ENCODER_DOES_SELECTION)
            *next++ = *function; /* These do not read their provider context. */
    }
    BIO_snprintf(wrappers[index].properties, sizeof wrappers[index].properties, PROPERTIES ",%s", format);
    *wrapper = (OSSL_ALGORITHM){builtin->algorithm_names, wrappers[index].properties, wrappers[index].functions, NULL};
    return 1;
}
