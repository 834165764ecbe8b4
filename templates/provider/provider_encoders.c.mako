/* ${notice} */

/* Writes the keys of curves that OpenSSL lacks, as PKCS #8, as SubjectPublicKeyInfo and as text. */

#include "provider.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#define MAX_FILE_BYTES (${max(len(header) for t in new_types for header in (t.private_header, t.public_header))} + MAX_PUBLIC_BYTES)

typedef struct {
    char *cipher; /* Encrypts private keys, if set. */
} Encoding;

static void *encoder_new(void *provider)
{
    (void)provider;
    return OPENSSL_zalloc(sizeof(Encoding));
}

static void encoder_free(void *context)
{
    if (context != NULL)
        OPENSSL_free(((Encoding *)context)->cipher);
    OPENSSL_free(context);
}

static const OSSL_PARAM *encoder_settable(void *provider)
{
    static const OSSL_PARAM settable[] = {OSSL_PARAM_utf8_string(OSSL_ENCODER_PARAM_CIPHER, NULL, 0), OSSL_PARAM_END};

    (void)provider;
    return settable;
}

static int encoder_set(void *context, const OSSL_PARAM params[])
{
    Encoding *encoding = context;
    const OSSL_PARAM *p = OSSL_PARAM_locate_const(params, OSSL_ENCODER_PARAM_CIPHER);
    char *cipher = NULL;

    if (p == NULL)
        return 1;
    if (p->data != NULL && !OSSL_PARAM_get_utf8_string(p, &cipher, 0))
        return 0;
    OPENSSL_free(encoding->cipher);
    encoding->cipher = cipher;
    return 1;
}

static X509_SIG *encrypt_key(OSSL_LIB_CTX *library, const char *name, const uint8_t *der, size_t len,
                             OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(library, name, NULL);
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO(NULL, &der, (long)len);
    X509_SIG *encrypted = NULL;
    char phrase[PEM_BUFSIZE];
    size_t phrase_len;

    if (cipher != NULL && info != NULL && ask(phrase, sizeof phrase, &phrase_len, NULL, argument))
        encrypted = PKCS8_encrypt_ex(-1, cipher, phrase, (int)phrase_len, NULL, 0, 0, info, library, NULL);
    wipe_secret(phrase, sizeof phrase);
    PKCS8_PRIV_KEY_INFO_free(info);
    EVP_CIPHER_free(cipher);
    return encrypted;
}

static int write_key(BIO *out, const Key *key, int is_private, int is_pem, const char *cipher,
                     OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    const eccgen_bytes *header = is_private
        ? &key->type->new_curve->private_header : &key->type->new_curve->public_header;
    size_t key_len = is_private ? key->curve->private_bytes : key->curve->public_bytes, len = header->len + key_len;
    uint8_t der[MAX_FILE_BYTES];
    int ok;

    if (is_private ? key->secret == NULL : !key->has_public)
        return FAIL(PROV_R_MISSING_KEY);
    memcpy(der, header->data, header->len);
    memcpy(der + header->len, is_private ? key->secret->bytes : key->pub, key_len);
    if (is_private && cipher != NULL) {
        X509_SIG *encrypted = encrypt_key(key->host->library.context, cipher, der, len, ask, argument);

        ok = encrypted != NULL && (is_pem ? PEM_write_bio_PKCS8(out, encrypted) : i2d_PKCS8_bio(out, encrypted));
        X509_SIG_free(encrypted);
    } else if (is_pem) {
        ok = PEM_write_bio(out, is_private ? PEM_STRING_PKCS8INF : PEM_STRING_PUBLIC, "", der, (long)len) > 0;
    } else {
        ok = BIO_write(out, der, (int)len) == (int)len;
    }
    wipe_secret(der, sizeof der);
    return ok;
}

static int print_part(BIO *out, const char *label, const uint8_t *bytes, size_t len)
{
    return BIO_printf(out, "%s:\n", label) > 0 && ASN1_buf_print(out, bytes, len, 4);
}

static int print_key(BIO *out, const Key *key, int selection)
{
    int is_private = HAS(selection, PRIVATE_KEY) && key->secret != NULL;

    return BIO_printf(out, "%s %s-Key:\n", key->curve->name, is_private ? "Private" : "Public") > 0
        && (!is_private || print_part(out, "priv", key->secret->bytes, key->curve->private_bytes))
        && (!key->has_public || print_part(out, "pub", key->pub, key->curve->public_bytes));
}

typedef enum { PRIVATE_DER, PRIVATE_PEM, PUBLIC_DER, PUBLIC_PEM, TEXT } Format;

static int encode(Format format, const Encoding *encoding, OSSL_CORE_BIO *core_out, const Key *key, int selection,
                  OSSL_PASSPHRASE_CALLBACK *ask, void *argument)
{
    BIO *out = key == NULL ? NULL : BIO_new_from_core_bio(private_library, core_out);
    int is_private = format == PRIVATE_DER || format == PRIVATE_PEM;
    int is_pem = format == PRIVATE_PEM || format == PUBLIC_PEM;
    int ok = out != NULL
        && (format == TEXT ? print_key(out, key, selection)
                           : write_key(out, key, is_private, is_pem, encoding->cipher, ask, argument));

    BIO_free(out);
    return ok;
}

<%text>#define ENCODER(format, ...) \
    static int encode_##format(void *context, OSSL_CORE_BIO *out, const void *key, const OSSL_PARAM abstract[], \
                               int selection, OSSL_PASSPHRASE_CALLBACK *ask, void *argument) \
    { return abstract == NULL && encode(format, context, out, key, selection, ask, argument); } \
    static const OSSL_DISPATCH encoder_##format[] = { \
        EXPORT(ENCODER_NEWCTX, encoder_new), \
        EXPORT(ENCODER_FREECTX, encoder_free), \
        EXPORT(ENCODER_SETTABLE_CTX_PARAMS, encoder_settable), \
        EXPORT(ENCODER_SET_CTX_PARAMS, encoder_set), \
        EXPORT(ENCODER_ENCODE, encode_##format), \
        __VA_ARGS__ \
    }
</%text>
ENCODER(PRIVATE_DER, EXPORT(ENCODER_DOES_SELECTION, is_private_selection), {0, NULL});
ENCODER(PRIVATE_PEM, EXPORT(ENCODER_DOES_SELECTION, is_private_selection), {0, NULL});
ENCODER(PUBLIC_DER, EXPORT(ENCODER_DOES_SELECTION, is_public_selection), {0, NULL});
ENCODER(PUBLIC_PEM, EXPORT(ENCODER_DOES_SELECTION, is_public_selection), {0, NULL});
ENCODER(TEXT, {0, NULL});

const Codec encoders[ENCODER_COUNT] = {
    {PROPERTIES ",output=der,structure=PrivateKeyInfo", encoder_PRIVATE_DER},
    {PROPERTIES ",output=pem,structure=PrivateKeyInfo", encoder_PRIVATE_PEM},
    {PROPERTIES ",output=der,structure=SubjectPublicKeyInfo", encoder_PUBLIC_DER},
    {PROPERTIES ",output=pem,structure=SubjectPublicKeyInfo", encoder_PUBLIC_PEM},
    {PROPERTIES ",output=text", encoder_TEXT},
};
