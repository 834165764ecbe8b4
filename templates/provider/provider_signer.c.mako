/* ${notice} */

/* Signature contexts: their parameters, and who does the work. */

#include "provider_signer.h"

#include <openssl/prov_ssl.h>

#define SM2_ID "1234567812345678"
#define SM2_TLS_ID "TLSv1.3+GM+Cipher+Suite" /* RFC 8998. */

static void signature_freectx(void *context)
{
    Signer *signer = context;

    if (signer == NULL)
        return;
    if (signer->inner != NULL)
        BUILTIN(signer).signature_freectx(signer->inner);
    key_free(signer->key);
    EVP_MD_CTX_free(signer->hash);
    OPENSSL_free(signer->variant.context);
    OPENSSL_free(signer->properties);
    OPENSSL_free(signer);
}

static int set_context(Signer *signer, const void *bytes, size_t len)
{
    uint8_t *copy = NULL;

    if (len > 0 && (copy = OPENSSL_memdup(bytes, len)) == NULL)
        return 0;
    OPENSSL_free(signer->variant.context);
    signer->variant.context = copy;
    signer->variant.context_len = len;
    return 1;
}

static int set_id(Signer *signer, const void *id, size_t len)
{
    return signer->has_z ? FAIL(PROV_R_INVALID_STATE) : set_context(signer, id, len);
}

static int set_properties(Signer *signer, const char *properties, size_t max_len)
{
    OPENSSL_free(signer->properties);
    signer->properties = properties == NULL ? NULL : OPENSSL_strndup(properties, max_len);
    return properties == NULL || signer->properties != NULL;
}

void *signer_new(Host *host, KeyType *type, const char *properties)
{
    Signer *signer = OPENSSL_zalloc(sizeof *signer);

    if (signer == NULL)
        return NULL;
    signer->type = type;

    /* No digest matches a query that names this provider. */
    if (properties != NULL && strstr(properties, "eccgen") != NULL)
        properties = NULL;
    signer->inner = type->builtin.signature_newctx(BUILTIN_CONTEXT(host), properties);

    /* The default ID of SM2 was empty until 4.0. */
    if (signer->inner != NULL && set_properties(signer, properties, SIZE_MAX)
        && (type->family != FAMILY_SM2 || !RUNNING_FROM(4, 0) || set_id(signer, SM2_ID, strlen(SM2_ID))))
        return signer;
    signature_freectx(signer);
    return NULL;
}

static void *signature_dupctx(void *context)
{
    const Signer *signer = context;
    Signer *copy = OPENSSL_memdup(signer, sizeof *signer);

    if (copy == NULL)
        return NULL;
    copy->inner = BUILTIN(signer).signature_dupctx(signer->inner);
    copy->key = key_share(signer->key);
    copy->variant.context = NULL;
    copy->hash = NULL;
    copy->properties = NULL;
    if (copy->inner != NULL && set_properties(copy, signer->properties, SIZE_MAX)
        && set_context(copy, signer->variant.context, signer->variant.context_len)
        && (signer->hash == NULL
            || ((copy->hash = EVP_MD_CTX_new()) != NULL && EVP_MD_CTX_copy_ex(copy->hash, signer->hash))))
        return copy;
    signature_freectx(copy);
    return NULL;
}

/* ---- Parameters ---- */

/* Parameters that this version of the default provider lacks mean nothing here either. */
static const OSSL_PARAM *accepted(const OSSL_PARAM *params, const OSSL_PARAM *settable, const char *name)
{
    return OSSL_PARAM_locate_const(settable, name) != NULL ? OSSL_PARAM_locate_const(params, name) : NULL;
}

/* Call this after the inner context has taken the parameters. */
static int follow_params(Signer *signer, const OSSL_PARAM *params)
{
    static const char *const understood[] = {
        "digest", "properties", "digest-size", "nonce-type", "distid", "tls-version", "instance", "context-string", NULL
    };
    const OSSL_PARAM *settable, *p;
    OSSL_PARAM questions[] = {
        OSSL_PARAM_utf8_string("digest", signer->digest, sizeof signer->digest),
        OSSL_PARAM_size_t("digest-size", &signer->digest_size),
        OSSL_PARAM_uint("nonce-type", &signer->is_deterministic),
        OSSL_PARAM_END
    };
    unsigned version;

    if (signer->key == NULL)
        return 1;
    if (is_sec1(signer->type) && !BUILTIN(signer).signature_get_ctx_params(signer->inner, questions))
        return 0;
    if (params == NULL || BUILTIN(signer).signature_settable_ctx_params == NULL)
        return 1;

    /* The rest cannot be read back. */
    settable = BUILTIN(signer).signature_settable_ctx_params(signer->inner, private_context);
    if (!understands(params, settable, understood))
        return 0;
    if (OSSL_PARAM_locate_const(params, "digest") != NULL && (p = accepted(params, settable, "properties")) != NULL
        && !set_properties(signer, p->data, p->data_size))
        return 0;
    if ((p = accepted(params, settable, "instance")) != NULL) {
        /* The default provider has checked the name: the curve's own, with nothing, "ph" or "ctx" after it. */
        size_t suffix = OPENSSL_strnlen(p->data, p->data_size) - strlen(signer->type->curves[0]->name);

        signer->variant.form = suffix == 0 ? ECCGEN_EDDSA_PURE
            : suffix == strlen("ph") ? ECCGEN_EDDSA_PH : ECCGEN_EDDSA_CTX;
    }
    if ((p = accepted(params, settable, "context-string")) != NULL)
        return set_context(signer, p->data, p->data_size);
    if ((p = accepted(params, settable, "distid")) != NULL)
        return set_id(signer, p->data, p->data_size);
    if ((p = accepted(params, settable, "tls-version")) != NULL && OSSL_PARAM_get_uint(p, &version)
        && version == TLS1_3_VERSION)
        return set_id(signer, SM2_TLS_ID, strlen(SM2_TLS_ID));
    return 1;
}

static int signature_set_ctx_params(void *context, const OSSL_PARAM params[])
{
    Signer *signer = context;

    return BUILTIN(signer).signature_set_ctx_params(signer->inner, params) && follow_params(signer, params);
}

static int signature_get_ctx_params(void *context, OSSL_PARAM params[])
{
    Signer *signer = context;

    /* X.509 asks for this. OpenSSL verifies an ecdsa-with-* signature only under a key of the type "EC". */
    if (signer->type->new_curve != NULL && OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID) != NULL) {
        ERR_raise_data(ERR_LIB_PROV, PROV_R_NOT_SUPPORTED,
                       "a key on %s cannot sign a certificate, request or CRL: OpenSSL could not verify it",
                       signer->type->curves[0]->name);
        return 0;
    }
    return BUILTIN(signer).signature_get_ctx_params(signer->inner, params);
}

static int signature_set_ctx_md_params(void *context, const OSSL_PARAM params[])
{
    Signer *signer = context;

    return BUILTIN(signer).signature_set_ctx_md_params(signer->inner, params)
        && (signer->hash == NULL || EVP_MD_CTX_set_params(signer->hash, params));
}

static int signature_get_ctx_md_params(void *context, OSSL_PARAM params[])
{
    Signer *signer = context;

    return BUILTIN(signer).signature_get_ctx_md_params(signer->inner, params);
}

% for name in ("settable", "gettable"):
static const OSSL_PARAM *signature_${name}_ctx_md_params(void *context)
{
    Signer *signer = context;

    return BUILTIN(signer).signature_${name}_ctx_md_params(signer->inner);
}

% endfor
/* ---- Starting ---- */

/* Decides who does the work, and replaces *key by the one for the inner context. NULL means the same key again. */
static int route(Signer *signer, void **key, Operation operation, int is_implemented)
{
    signer->has_z = 0;
    if (*key == NULL)
        return 1;
    key_free(signer->key);
    signer->key = is_implemented && key_serves(*key, operation) ? key_share(*key) : NULL;
    if (signer->type->family == FAMILY_EDDSA) {
        signer->variant.form = ECCGEN_EDDSA_PURE;
        signer->variant.context_len = 0;
    }
    return (*key = signer->key != NULL ? key_stand_in(*key) : key_twin(*key)) != NULL;
}

static int start_hash(Signer *signer, const OSSL_PARAM *params)
{
    EVP_MD *md;
    int ok;

    if (signer->key == NULL || !is_sec1(signer->type))
        return 1;
    md = fetch_digest(signer);
    ok = md != NULL && (signer->hash != NULL || (signer->hash = EVP_MD_CTX_new()) != NULL)
        && EVP_DigestInit_ex2(signer->hash, md, params);
    EVP_MD_free(md);
    return ok;
}

% for verb in ("sign", "verify"):
/* On a digest. The core's EdDSA takes whole messages only. */
static int signature_${verb}_init(void *context, void *key, const OSSL_PARAM params[])
{
    Signer *signer = context;

    return route(signer, &key, ${verb.upper()}, is_sec1(signer->type))
        && BUILTIN(signer).signature_${verb}_init(signer->inner, key, params) && follow_params(signer, params);
}

static int signature_${verb}_message_init(void *context, void *key, const OSSL_PARAM params[])
{
    Signer *signer = context;

    return route(signer, &key, ${verb.upper()}, !is_sec1(signer->type))
        && BUILTIN(signer).signature_${verb}_message_init(signer->inner, key, params) && follow_params(signer, params);
}

static int signature_digest_${verb}_init(void *context, const char *digest, void *key, const OSSL_PARAM params[])
{
    Signer *signer = context;

    return route(signer, &key, ${verb.upper()}, 1)
        && BUILTIN(signer).signature_digest_${verb}_init(signer->inner, digest, key, params)
        && follow_params(signer, params) && start_hash(signer, params);
}

% endfor
const OSSL_DISPATCH signature_functions[] = {
<%
    names = "freectx dupctx set_ctx_params get_ctx_params".split()
    names += [f"{verb}_ctx_md_params" for verb in ("set", "get", "settable", "gettable")]
    forms = "{}_init {}_message_init {} digest_{}_init digest_{}_update digest_{}_final digest_{}".split()
    names += [form.format(verb) for verb in ("sign", "verify") for form in forms]
%>\
% for name in names:
    EXPORT(SIGNATURE_${name.upper()}, signature_${name}),
% endfor
    {0, NULL}
};
