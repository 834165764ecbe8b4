<%! from eccgen.backends import BACKENDS %>\
/* ${notice} */

/* The curves of this module, behind one interface, and which of their operations it serves. */

#ifndef MODULE_H
#define MODULE_H

#include <string.h>

#include <openssl/crypto.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "eccgen_wipe.h"

#define OPENSSL_FROM(major, minor) (OPENSSL_VERSION_NUMBER >= ((major) << 28 | (minor) << 20))
#define RUNNING_FROM(major, minor) (OpenSSL_version_num() >= ((major) << 28 | (minor) << 20))

#define CURVE_COUNT ${len(curves)}
#define MAX_PRIVATE_BYTES ${max(c.private_bytes for c in curves)}
#define MAX_PUBLIC_BYTES ${max(c.public_bytes for c in curves)}
#define MAX_FIELD_BYTES ${max(c.curve.field_bytes for c in curves)}

typedef enum { FAMILY_EC, FAMILY_SM2, FAMILY_XDH, FAMILY_EDDSA } Family;
typedef enum { KEYGEN, DERIVE, SIGN, VERIFY, OPERATION_COUNT } Operation;

/* Back ends, from the slowest up. NEVER marks an operation that the curve lacks. */
typedef enum { NEVER, ${", ".join(map(str.upper, reversed(BACKENDS)))}, FASTEST = ${next(iter(BACKENDS)).upper()} } Rank;

/* An expanded EdDSA key. */
typedef union {
% for c in curves:
% if c.family == "EDDSA":
    eccgen_${c.curve.identifier}_eddsa_key of_${c.curve.identifier};
% endif
% endfor
    uint8_t libsodium[64];
} SigningKey;

typedef struct {
    eccgen_eddsa_form form;
    uint8_t *context;
    size_t context_len;
} EddsaVariant;

/* The inputs and expected outputs of a curve's self-test. Those that the family lacks are NULL. */
typedef struct {
    const uint8_t *priv, *pub, *peer, *shared, *nonce, *message, *signature;
} KnownAnswer;

#define KNOWN_MESSAGE_BYTES 32

/* The functions return ECCGEN_OK or a cause, as in eccgen.h. Those that the family lacks are NULL. */
typedef struct {
    const char *name, *alias; /* As OpenSSL spells them. */
    Family family;
    size_t private_bytes, public_bytes, field_bytes;
    int bits, security_bits, max_size, has_cofactor;
    const uint8_t *key_limit;  /* Private keys are below this. */
    const uint8_t *sm2_domain; /* a, b and G. */

    Rank needs[OPERATION_COUNT]; /* The weakest back end that beats OpenSSL. */
    int serves[OPERATION_COUNT];
    const char *(*backend)(void);
    KnownAnswer known_answer;

    int (*keypair)(uint8_t *pub, uint8_t *priv);
    int (*public_key)(uint8_t *pub, const uint8_t *priv);
    int (*check_public_key)(const uint8_t *pub, size_t pub_len);
    int (*decompress)(uint8_t *out, const uint8_t *point, size_t point_len);
    int (*derive)(uint8_t *shared, const uint8_t *priv, const uint8_t *peer, size_t peer_len);
    int (*sign)(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t len);
    int (*sign_rfc6979)(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t len, eccgen_hash hash);
    int (*sign_with_nonce)(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t len, const uint8_t *nonce);
    int (*verify)(const uint8_t *rs, const uint8_t *pub, size_t pub_len, const uint8_t *digest, size_t len);
    int (*expand)(SigningKey *key, uint8_t *pub, const uint8_t *seed);
    int (*eddsa_sign)(uint8_t *sig, const SigningKey *key, const uint8_t *msg, size_t len, const EddsaVariant *how);
    int (*eddsa_verify)(
        const uint8_t *sig, const uint8_t *pub, const uint8_t *msg, size_t len, const EddsaVariant *how);
} Curve;

/* Written only while the module starts. */
extern Curve curves[CURVE_COUNT];

/* Sets `serves` where the back end is the faster code, or everywhere if ECCGEN_FORCE is 1. */
void choose_operations(void);
int serves_anything(const Curve *curve);

/* If ECCGEN_TRACE names a file, appends a line to it for each planned operation, and then for each call. */
void trace_plan(void);
void trace_call(const Curve *curve, Operation operation);
void trace_failure(const Curve *curve, Operation operation);

/* Runs the curve's known-answer test on the first call, and returns whether the generated code may be used. A wrong
 * answer disables the curve until the process ends. After ECCGEN_HOST_FAILURE, the next call runs the test again. */
int pass_self_test(const Curve *curve);

/* Wipes a copy of a secret, and the registers that it has passed through. */
void wipe_secret(void *copy, size_t len);

/* Whether a big-endian key of private_bytes is in range. Only the verdict depends on the key. */
int is_private_key(const Curve *curve, const uint8_t *priv);

/* Between r || s and OpenSSL's type. An r or s that does not fit is out of range, and fails. */
ECDSA_SIG *signature_from_bytes(const Curve *curve, const uint8_t *rs);
int signature_to_bytes(const Curve *curve, uint8_t *rs, const ECDSA_SIG *signature);

#if OPENSSL_FROM(3, 0)
/* A library context of the application, and the digests fetched from it, by eccgen_hash. */
typedef struct {
    OSSL_LIB_CTX *context;
    EVP_MD *digests[ECCGEN_SHAKE256 + 1];
} Library;

/* Sets the source of hashes and random bytes for this thread's next calls into the generated code. Without a call,
 * it is the default library context. */
void select_library(Library *library);
#endif

/* The eccgen_hash of this digest, or 0. */
int hash_of(const EVP_MD *md);

#endif
