<%!
    # The default provider's functions that this one calls, by operation.
    CALLED = {
        "keymgmt": """new free dup has match validate import export get_params gettable_params set_params
            settable_params gen_init gen_set_template gen_set_params gen_settable_params gen gen_cleanup""",
        "signature": """newctx freectx dupctx sign_init sign verify_init verify sign_message_init verify_message_init
            digest_sign_init digest_sign_update digest_sign_final digest_sign digest_verify_init digest_verify_update
            digest_verify_final digest_verify get_ctx_params gettable_ctx_params set_ctx_params settable_ctx_params
            get_ctx_md_params gettable_ctx_md_params set_ctx_md_params settable_ctx_md_params""",
        "keyexch": """newctx freectx dupctx init set_peer derive get_ctx_params gettable_ctx_params set_ctx_params
            settable_ctx_params""",
    }
%>\
/* ${notice} */

/* A provider cannot claim one curve, only a whole key type such as "EC". So this one wraps the application's
 * default provider. Each context has one of the default provider inside it. That inner context
 * checks and keeps the parameters, and it does the work for any key that the generated code does not take. */

#ifndef PROVIDER_H
#define PROVIDER_H

#include "module.h"

#if !OPENSSL_FROM(3, 0)
#error "Providers need OpenSSL 3.0 or later. For 1.1.1, generate with --target engine."
#endif

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/proverr.h>

/* A module that is built for 3.0 also loads into later versions. */
#ifndef OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT
#define OSSL_FUNC_SIGNATURE_QUERY_KEY_TYPES 26
#define OSSL_FUNC_SIGNATURE_SIGN_MESSAGE_INIT 27
#define OSSL_FUNC_SIGNATURE_VERIFY_MESSAGE_INIT 30
typedef OSSL_FUNC_signature_sign_init_fn OSSL_FUNC_signature_sign_message_init_fn;
typedef OSSL_FUNC_signature_verify_init_fn OSSL_FUNC_signature_verify_message_init_fn;
#endif

#define EXPORT(ID, function) {OSSL_FUNC_${"##"}ID, (void (*)(void))function}
#define FAIL(reason) (ERR_raise(ERR_LIB_PROV, reason), 0)
#define IS_PARAM(param, name) (strcmp((param)->key, name) == 0)
#define HAS(selection, part) (((selection) & OSSL_KEYMGMT_SELECT_${"##"}part) != 0)

typedef struct {
    OSSL_CALLBACK *callback;
    void *argument;
} Listener;

/* ---- The default provider ---- */

% for operation, names in CALLED.items():
#define ${operation.upper()}_FUNCTIONS(F)\
% for name in names.split():
 ${"\\"}
    F(${operation.upper()}_${name.upper()}, ${operation}_${name})\
% endfor


% endfor
#define MEMBER(ID, name) OSSL_FUNC_${"##"}name${"##"}_fn *name;
typedef struct {
    KEYMGMT_FUNCTIONS(MEMBER)
    SIGNATURE_FUNCTIONS(MEMBER)
    KEYEXCH_FUNCTIONS(MEMBER)
} Builtin;

/* The provider context: one for each library context that loads the module. */
typedef struct {
    Library library;
    void *builtin_context; /* Of that library's default provider. Set before any algorithm is offered. */
} Host;

/* A private library and its default provider. They supply function tables, stand-in keys and BIOs, and compute
 * nothing. */
extern OSSL_LIB_CTX *private_library;
extern void *private_context;

#define PROPERTIES "provider=eccgen,eccgen.module=yes"
#define BUILTIN_CONTEXT(host) __atomic_load_n(&((Host *)(host))->builtin_context, __ATOMIC_ACQUIRE)

const OSSL_DISPATCH *find_function(const OSSL_DISPATCH *list, int id);

int provider_has_started(void);

/* ---- Key types ---- */

enum { KEYMGMT, SIGNATURE, KEYEXCH, ALGORITHM_COUNT };

/* What OpenSSL must be told of a curve that it lacks. A key file is written as a header and then the key. */
typedef struct {
    unsigned code_point;
    eccgen_bytes oid; /* DER, without its tag and length. */
    eccgen_bytes generator, private_header, public_header;
} NewCurve;

typedef struct {
    Family family;
    const Curve *curves[CURVE_COUNT + 1];       /* Ends in NULL. */
    const NewCurve *new_curve;                  /* If set, there is nobody to forward to. */
    const char *builtin_names[ALGORITHM_COUNT];
    const OSSL_DISPATCH *bound[ALGORITHM_COUNT]; /* Functions that OpenSSL calls with no hint of the type. */
    Builtin builtin;
    void *stand_in;
} KeyType;

#define TYPE_COUNT ${len(set(type_of.values()))}
extern KeyType *const key_types[TYPE_COUNT];

static inline int is_sec1(const KeyType *type)
{
    return type->family == FAMILY_EC || type->family == FAMILY_SM2;
}

/* ---- Keys ---- */

typedef struct {
    uint8_t bytes[MAX_PRIVATE_BYTES];
    SigningKey expanded;
} Secret;

/* Making a key of the default provider costs more than a signature does, so the twin is made only on demand.
 * Once there, it has the last word on every parameter. */
typedef struct {
    KeyType *type;
    Host *host;
    const Curve *curve; /* NULL unless the generated code can use the key. */
    Secret *secret;
    uint8_t pub[MAX_PUBLIC_BYTES];
    int has_public, references;
    void *twin;
} Key;

/* Room for a key as parameters. */
typedef struct {
    OSSL_PARAM params[10];
    uint8_t priv[MAX_PRIVATE_BYTES];
} Description;

Key *key_new(Host *host, KeyType *type);
Key *key_share(Key *key);
void key_free(Key *key);
void key_forget_secret(Key *key);
int key_serves(const Key *key, Operation operation);

/* Each of these fails, with no error raised, on a value that the generated code does not take. */
int key_set_public(Key *key, const uint8_t *pub, size_t len);
int key_set_private(Key *key, const uint8_t *priv);
int key_read(Key *key, int selection, const OSSL_PARAM *params);

/* The caller wipes the description. */
const OSSL_PARAM *key_describe(const Key *key, int selection, Description *description);

void *key_existing_twin(const Key *key);
void *key_twin(Key *key);

/* Stores a copy of the key for the default provider in *slot, unless another thread has, and returns *slot. */
void *key_copy_to_builtin(const Key *key, void **slot);

/* After a change to the twin. It alone keeps the key, unless that may be ours and turns out to be. */
void key_follow_twin(Key *key, int may_be_ours);

/* A key of the default provider that is good enough for a context that will only keep parameters. */
void *key_stand_in(const Key *key);

/* The curve that a `group` parameter names, or that the type implies if `group` is NULL. Returns NULL for a curve that
 * is not served, or that fails its self-test. */
const Curve *find_curve(Host *host, const KeyType *type, const OSSL_PARAM *group);

/* Whether the parameters hold nothing but a group, key material, and options at their default values. */
int are_plain(const OSSL_PARAM *params);

/* Fails if the default provider takes one of the parameters and `understood`, which ends in NULL, lacks it. */
int understands(const OSSL_PARAM *params, const OSSL_PARAM *settable, const char *const *understood);

/* ---- Operations ---- */

void *generator_new(Host *host, KeyType *type, int selection, const OSSL_PARAM *params);
void *signer_new(Host *host, KeyType *type, const char *properties);
void *exchange_new(Host *host, KeyType *type);

/* Every context starts with this. */
typedef struct {
    KeyType *type;
    void *inner;
} Context;

#define BUILTIN(owner) ((owner)->type->builtin)
#define INNER(context) ((context) == NULL ? NULL : ((Context *)(context))->inner)

extern const OSSL_DISPATCH keymgmt_functions[], signature_functions[], keyexch_functions[];

/* ---- Key files ---- */

#define MAX_FORWARDED_ENCODERS ${max_forwarded_encoders}

/* Fills *wrapper with an encoder that passes keys to `builtin`. Returns 0 if `index` is too large. */
int wrap_encoder(OSSL_ALGORITHM *wrapper, const OSSL_ALGORITHM *builtin, size_t index);
% if file_oids:

/* An OID that the decoders accept, as DER without its tag and length. */
typedef struct {
    eccgen_bytes oid;
    KeyType *type;
    const Curve *curve;
} FileOid;

#define FILE_OID_COUNT ${len(file_oids)}
extern const FileOid file_oids[FILE_OID_COUNT];

typedef struct {
    const char *properties;
    const OSSL_DISPATCH *functions;
} Codec;

#define DECODER_COUNT 3
#define ENCODER_COUNT 5
extern const Codec decoders[DECODER_COUNT], encoders[ENCODER_COUNT];

OSSL_FUNC_decoder_does_selection_fn is_private_selection, is_public_selection;
% endif

#endif
