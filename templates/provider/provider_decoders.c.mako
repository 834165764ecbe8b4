/* ${notice} */

/* Reads the keys of curves that OpenSSL lacks. In a file they are EC keys on a named curve (RFC 5480 and RFC 5915),
 * so these decoders go by the name "EC", as that of SM2 does. OpenSSL's own undo PEM and encryption.
 * They also read a key on one of OpenSSL's curves under the OID that eccgen derives for it, as an ordinary EC key. */

#include "provider.h"

#include <openssl/asn1t.h>
#include <openssl/core_object.h>
#include <openssl/x509.h>

typedef struct {
    int32_t version;
    ASN1_OCTET_STRING *priv;
    ASN1_OBJECT *curve;
    ASN1_BIT_STRING *pub;
} PrivateKey;

ASN1_SEQUENCE(PrivateKey) = {
    ASN1_EMBED(PrivateKey, version, INT32),
    ASN1_SIMPLE(PrivateKey, priv, ASN1_OCTET_STRING),
    ASN1_EXP_OPT(PrivateKey, curve, ASN1_OBJECT, 0),
    ASN1_EXP_OPT(PrivateKey, pub, ASN1_BIT_STRING, 1),
} static_ASN1_SEQUENCE_END(PrivateKey)

/* OpenSSL's own X509_PUBKEY would call the decoders again. */
typedef struct {
    X509_ALGOR *algorithm;
    ASN1_BIT_STRING *pub;
} PublicKey;

ASN1_SEQUENCE(PublicKey) = {
    ASN1_SIMPLE(PublicKey, algorithm, X509_ALGOR),
    ASN1_SIMPLE(PublicKey, pub, ASN1_BIT_STRING),
} static_ASN1_SEQUENCE_END(PublicKey)

/* A selection is for the most secret part that it names. 0 stands for whatever comes. */
int is_private_selection(void *provider, int selection)
{
    (void)provider;
    return selection == 0 || HAS(selection, PRIVATE_KEY);
}

int is_public_selection(void *provider, int selection)
{
    (void)provider;
    return selection == 0 || (HAS(selection, PUBLIC_KEY) && !HAS(selection, PRIVATE_KEY));
}

/* NULL for any other curve, and for one that this OpenSSL has after all. */
static const FileOid *find_file_oid(const ASN1_OBJECT *curve)
{
    for (const FileOid *entry = file_oids; curve != NULL && entry < file_oids + FILE_OID_COUNT; entry++)
        if (OBJ_length(curve) == entry->oid.len && memcmp(OBJ_get0_data(curve), entry->oid.data, entry->oid.len) == 0)
            return OSSL_EC_curve_nid2name(OBJ_obj2nid(curve)) == NULL ? entry : NULL;
    return NULL;
}

static Key *create_key(Host *host, const FileOid *entry)
{
    OSSL_PARAM group = OSSL_PARAM_construct_utf8_string(OSSL_PKEY_PARAM_GROUP_NAME, (char *)entry->curve->name, 0);
    Key *key = key_new(host, entry->type);

    if (key == NULL || (key->curve = find_curve(host, entry->type, &group)) != NULL)
        return key;
    key_free(key);
    return NULL;
}

static const FileOid *find_algorithm_oid(const X509_ALGOR *algorithm)
{
    const ASN1_OBJECT *name;
    const void *curve = NULL;
    int tag;

    X509_ALGOR_get0(&name, &tag, &curve, algorithm);
    return OBJ_obj2nid(name) == NID_X9_62_id_ecPublicKey && tag == V_ASN1_OBJECT ? find_file_oid(curve) : NULL;
}

static int set_public(Key *key, const ASN1_BIT_STRING *pub)
{
    return key_set_public(key, ASN1_STRING_get0_data(pub), (size_t)ASN1_STRING_length(pub));
}

/* Some writers drop leading zeros, and some add one. A public key, if there is one, must be the right one. */
static int set_private(Key *key, const PrivateKey *parts)
{
    const uint8_t *data = ASN1_STRING_get0_data(parts->priv);
    size_t len = (size_t)ASN1_STRING_length(parts->priv), size = key->curve->private_bytes;
    uint8_t priv[MAX_PRIVATE_BYTES] = {0}, pub[MAX_PUBLIC_BYTES];
    int ok;

    for (; len > size && *data == 0; len--)
        data++;
    if (len == 0 || len > size)
        return 0;
    memcpy(priv + size - len, data, len);
    ok = key->curve->public_key(pub, priv) == ECCGEN_OK
        && (parts->pub != NULL ? set_public(key, parts->pub) : key_set_public(key, pub, key->curve->public_bytes))
        && memcmp(key->pub, pub, key->curve->public_bytes) == 0 && key_set_private(key, priv);
    wipe_secret(priv, sizeof priv);
    return ok;
}

/* Frees the key. */
static int deliver(Key *key, int is_valid, const Listener *listener)
{
    int kind = OSSL_OBJECT_PKEY, ok;
    char *name = !is_valid ? "" : key->type->new_curve != NULL ? (char *)key->curve->name : "EC";
    OSSL_PARAM object[] = {
        OSSL_PARAM_int(OSSL_OBJECT_PARAM_TYPE, &kind),
        OSSL_PARAM_utf8_string(OSSL_OBJECT_PARAM_DATA_TYPE, name, strlen(name)),
        OSSL_PARAM_octet_string(OSSL_OBJECT_PARAM_REFERENCE, &key, sizeof key),
        OSSL_PARAM_END
    };

    ok = is_valid ? listener->callback(object, listener->argument) : FAIL(PROV_R_INVALID_KEY);
    key_free(key);
    return ok;
}

/* ---- The structures. Input of another kind is no failure: the next decoder may know it. ---- */

/* Frees the parts. `entry` is the one that a PKCS #8 wrapper has named, if there is a wrapper. */
static int deliver_private(Host *host, PrivateKey *parts, const FileOid *entry, const Listener *listener)
{
    int ok = 1;

    if (parts == NULL)
        return 1;
    if (entry != NULL || (entry = find_file_oid(parts->curve)) != NULL) {
        Key *key = create_key(host, entry);
        int is_one_curve = parts->curve == NULL || find_file_oid(parts->curve) == entry;

        ok = deliver(key, key != NULL && is_one_curve && set_private(key, parts), listener);
    }
    ASN1_STRING_clear_free(parts->priv);
    parts->priv = NULL;
    ASN1_item_free((ASN1_VALUE *)parts, ASN1_ITEM_rptr(PrivateKey));
    return ok;
}

static int read_sec1(Host *host, BIO *in, const Listener *listener)
{
    return deliver_private(host, ASN1_item_d2i_bio(ASN1_ITEM_rptr(PrivateKey), in, NULL), NULL, listener);
}

static int read_pkcs8(Host *host, BIO *in, const Listener *listener)
{
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO_bio(in, NULL);
    const X509_ALGOR *algorithm;
    const uint8_t *der;
    const FileOid *entry;
    int len, ok = 1;

    if (info != NULL && PKCS8_pkey_get0(NULL, &der, &len, &algorithm, info)
        && (entry = find_algorithm_oid(algorithm)) != NULL)
        ok = deliver_private(
            host, (PrivateKey *)ASN1_item_d2i(NULL, &der, len, ASN1_ITEM_rptr(PrivateKey)), entry, listener);
    PKCS8_PRIV_KEY_INFO_free(info);
    return ok;
}

static int read_public(Host *host, BIO *in, const Listener *listener)
{
    PublicKey *parts = ASN1_item_d2i_bio(ASN1_ITEM_rptr(PublicKey), in, NULL);
    const FileOid *entry = parts == NULL ? NULL : find_algorithm_oid(parts->algorithm);
    Key *key = entry == NULL ? NULL : create_key(host, entry);
    int ok = entry == NULL || deliver(key, key != NULL && set_public(key, parts->pub), listener);

    ASN1_item_free((ASN1_VALUE *)parts, ASN1_ITEM_rptr(PublicKey));
    return ok;
}

/* ---- The decoders, which keep no state ---- */

static void *decoder_new(void *provider)
{
    return provider;
}

static void decoder_free(void *context)
{
    (void)context;
}

static int decode(Host *host, int (*read)(Host *, BIO *, const Listener *), OSSL_CORE_BIO *core_in, Listener listener)
{
    BIO *in = BIO_new_from_core_bio(private_library, core_in);
    int ok = in != NULL && read(host, in, &listener);

    BIO_free(in);
    return ok;
}

<%text>#define DECODER(structure, does_selection) \
    static int decode_##structure(void *context, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *callback, \
                                  void *argument, OSSL_PASSPHRASE_CALLBACK *ask, void *ask_argument) \
    { \
        (void)selection, (void)ask, (void)ask_argument; \
        return decode(context, read_##structure, in, (Listener){callback, argument}); \
    } \
    static const OSSL_DISPATCH decoder_##structure[] = { \
        EXPORT(DECODER_NEWCTX, decoder_new), \
        EXPORT(DECODER_FREECTX, decoder_free), \
        EXPORT(DECODER_DOES_SELECTION, does_selection), \
        EXPORT(DECODER_DECODE, decode_##structure), \
        {0, NULL} \
    }
</%text>
DECODER(pkcs8, is_private_selection);
DECODER(sec1, is_private_selection);
DECODER(public, is_public_selection);

const Codec decoders[DECODER_COUNT] = {
    {PROPERTIES ",input=der,structure=PrivateKeyInfo", decoder_pkcs8},
    {PROPERTIES ",input=der,structure=type-specific", decoder_sec1},
    {PROPERTIES ",input=der,structure=SubjectPublicKeyInfo", decoder_public},
};
