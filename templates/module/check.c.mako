<%namespace file="bytes.mako" import="array"/>\
/* ${notice} */

/* `make check`: runs known answers through EVP, and requires that the module served them. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#define MAX_OUTPUT_BYTES ${max_output_bytes}
#define BYTES(array) {array, sizeof array}

typedef struct {
    const uint8_t *data;
    size_t len;
} Bytes;

/* Keys are PKCS #8 and SubjectPublicKeyInfo. The members that a curve lacks are empty. */
typedef struct {
    const char *curve, *key_type;
    int is_eddsa;
    Bytes priv, pub, peer, shared, message, signature;
} Case;

% for index, (_, fields) in enumerate(cases):
% for field, data in fields.items():
${array(f"{field}_{index}", data)}
% endfor
% endfor

static const Case cases[] = {
% for index, (c, fields) in enumerate(cases):
    {.curve = "${c.name}", .key_type = "${"EC" if c.builtin and c.family == "EC" else c.name}",
     .is_eddsa = ${int(c.family == "EDDSA")},
% for field in fields:
     .${field} = BYTES(${field}_${index}),
% endfor
    },
% endfor
};

static int is_equal(Bytes actual, Bytes expected)
{
    return actual.len == expected.len && memcmp(actual.data, expected.data, actual.len) == 0;
}

static EVP_PKEY *read_public_key(Bytes der)
{
    return d2i_PUBKEY(NULL, &der.data, (long)der.len);
}

/* Returns the secret's length, or 0. */
static size_t derive_secret(uint8_t *out, EVP_PKEY *key, EVP_PKEY *peer)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
    size_t len = MAX_OUTPUT_BYTES;
    int ok = context != NULL && EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0
        && EVP_PKEY_derive(context, out, &len) > 0;

    EVP_PKEY_CTX_free(context);
    return ok ? len : 0;
}

/* Returns the signature's length, or 0. The message is a digest, except in EdDSA. */
static size_t sign_message(const Case *test, uint8_t *out, EVP_PKEY *key)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    Bytes message = test->message;
    size_t len = MAX_OUTPUT_BYTES;
    int ok = context != NULL && state != NULL
        && (test->is_eddsa ? EVP_DigestSignInit(state, NULL, NULL, NULL, key) > 0
                                 && EVP_DigestSign(state, out, &len, message.data, message.len) > 0
                           : EVP_PKEY_sign_init(context) > 0
                                 && EVP_PKEY_sign(context, out, &len, message.data, message.len) > 0);

    EVP_MD_CTX_free(state);
    EVP_PKEY_CTX_free(context);
    return ok ? len : 0;
}

static int verify_signature(const Case *test, EVP_PKEY *key, Bytes signature, Bytes message)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    int ok = context != NULL && state != NULL
        && (test->is_eddsa ? EVP_DigestVerifyInit(state, NULL, NULL, NULL, key) > 0
                                 && EVP_DigestVerify(state, signature.data, signature.len, message.data, message.len) > 0
                           : EVP_PKEY_verify_init(context) > 0
                                 && EVP_PKEY_verify(context, signature.data, signature.len, message.data, message.len) > 0);

    EVP_MD_CTX_free(state);
    EVP_PKEY_CTX_free(context);
    return ok;
}

static EVP_PKEY *generate_key(const Case *test)
{
#if OPENSSL_VERSION_NUMBER >= 0x30000000
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, test->key_type, NULL);
#else
    int nid = OBJ_sn2nid(test->key_type);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(nid == NID_undef ? EVP_PKEY_EC : nid, NULL);
#endif
    EVP_PKEY *key = NULL;

    if (context != NULL && EVP_PKEY_keygen_init(context) > 0
        && (strcmp(test->key_type, "EC") != 0 || EVP_PKEY_CTX_ctrl_str(context, "ec_paramgen_curve", test->curve) > 0))
        EVP_PKEY_keygen(context, &key);
    EVP_PKEY_CTX_free(context);
    return key;
}

/* Returns the name of the first step that fails, or NULL. */
static const char *find_failure(const Case *test, EVP_PKEY *key, EVP_PKEY *pub, EVP_PKEY *peer, EVP_PKEY *fresh)
{
    uint8_t first[MAX_OUTPUT_BYTES], second[MAX_OUTPUT_BYTES];
    Bytes out = {first, 0}, other = {second, 0};

    if (key == NULL || pub == NULL || fresh == NULL)
        return "reading or generating a key";
    if (test->shared.len > 0) {
        out.len = derive_secret(first, key, peer);
        if (!is_equal(out, test->shared))
            return "derive";
        out.len = derive_secret(first, key, fresh);
        other.len = derive_secret(second, fresh, pub);
        if (out.len == 0 || !is_equal(out, other))
            return "derive with a generated key";
    }
    if (test->signature.len == 0)
        return NULL;
    if (!verify_signature(test, pub, test->signature, test->message))
        return "verify";
    memcpy(second, test->message.data, other.len = test->message.len);
    second[0] ^= 0x80;
    if (verify_signature(test, pub, test->signature, other))
        return "verify with another message";
    ERR_clear_error();
    out.len = sign_message(test, first, key);
    if (test->is_eddsa ? !is_equal(out, test->signature) : !verify_signature(test, pub, out, test->message))
        return "sign";
    out.len = sign_message(test, first, fresh);
    return verify_signature(test, fresh, out, test->message) ? NULL : "sign with a generated key";
}

static int run_case(const Case *test)
{
    const uint8_t *der = test->priv.data;
    EVP_PKEY *key = d2i_AutoPrivateKey(NULL, &der, (long)test->priv.len), *pub = read_public_key(test->pub);
    EVP_PKEY *peer = test->peer.len > 0 ? read_public_key(test->peer) : NULL;
    EVP_PKEY *fresh = generate_key(test);
    const char *failure = find_failure(test, key, pub, peer, fresh);

    if (failure != NULL) {
        fprintf(stderr, "%s, case %d: %s failed\n", test->curve, (int)(test - cases), failure);
        ERR_print_errors_fp(stderr);
    }
    EVP_PKEY_free(key);
    EVP_PKEY_free(pub);
    EVP_PKEY_free(peer);
    EVP_PKEY_free(fresh);
    return failure == NULL;
}

typedef struct {
    char event[16], curve[64], operation[16], code[16];
} TraceLine;

static int read_line(FILE *trace, TraceLine *line)
{
    return fscanf(trace, "%15s %63s %15s %15s", line->event, line->curve, line->operation, line->code) == 4;
}

static int was_called(const char *path, const TraceLine *planned)
{
    FILE *trace = fopen(path, "r");
    TraceLine line;
    int found = 0;

    while (trace != NULL && !found && read_line(trace, &line))
        found = strcmp(line.event, "call") == 0 && strcmp(line.curve, planned->curve) == 0
            && strcmp(line.operation, planned->operation) == 0;
    if (trace != NULL)
        fclose(trace);
    return found;
}

/* OpenSSL's own code gives the right answers too, so the trace must show a call for each planned operation. */
static int check_trace(const char *path)
{
    FILE *trace = path == NULL ? NULL : fopen(path, "r");
    TraceLine line;
    int is_loaded = 0, ok = 1;

    while (trace != NULL && read_line(trace, &line)) {
        const char *problem = NULL;

        is_loaded = 1;
        if (strcmp(line.event, "failure") == 0)
            problem = "failed its self-test";
        else if (strcmp(line.event, "call") != 0 && strcmp(line.code, "openssl") != 0 && !was_called(path, &line))
            problem = "did not reach the module";
        if (problem != NULL)
            fprintf(stderr, "%s %s (%s) %s\n", line.curve, line.operation, line.code, problem);
        ok = ok && problem == NULL;
    }
    if (trace != NULL)
        fclose(trace);
    if (!is_loaded)
        fputs("the module did not load\n", stderr);
    return is_loaded && ok;
}

int main(void)
{
    size_t count = sizeof cases / sizeof *cases;
    int ok = OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);

    ERR_print_errors_fp(stderr);
    for (size_t i = 0; i < count; i++)
        ok = run_case(&cases[i]) && ok;
    if (!check_trace(getenv("ECCGEN_TRACE")) || !ok)
        return 1;
    printf("%zu known-answer cases passed through the module\n", count);
    return 0;
}
