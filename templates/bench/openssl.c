/* OpenSSL through EVP, with keys loaded and checked, and contexts made, before the clock starts. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/param_build.h>

#include "evp.h"
#include "signature.h"

static struct {
    EVP_PKEY *key;
    EVP_MD_CTX *eddsa_sign, *eddsa_verify;
    EC_KEY *sm2_key;
    EC_POINT *sm2_peer;
} keys[SLOTS];

static int is_raw(void)
{
    return curve->scheme == SCHEME_XDH || curve->scheme == SCHEME_EDDSA;
}

static int raw_type(void)
{
    return OBJ_txt2nid(curve->oid);
}

static BIGNUM *number(const bytes *value)
{
    return BN_bin2bn(value->data, value->len, NULL);
}

/* OpenSSL maps explicit parameters to its own code for each curve that it knows. */
static EVP_PKEY *ec_key(const char *type, const bytes *pub, const bytes *priv)
{
    OSSL_PARAM_BLD *build = OSSL_PARAM_BLD_new();
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, type, NULL);
    EVP_PKEY *key = NULL;

    OSSL_PARAM_BLD_push_utf8_string(build, OSSL_PKEY_PARAM_EC_FIELD_TYPE, SN_X9_62_prime_field, 0);
    OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_EC_P, number(&curve->p));
    OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_EC_A, number(&curve->a));
    OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_EC_B, number(&curve->b));
    OSSL_PARAM_BLD_push_octet_string(build, OSSL_PKEY_PARAM_EC_GENERATOR, curve->generator.data,
                                     curve->generator.len);
    OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_EC_ORDER, number(&curve->order));
    OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_EC_COFACTOR, number(&curve->cofactor));
    OSSL_PARAM_BLD_push_int(build, OSSL_PKEY_PARAM_USE_COFACTOR_ECDH, 1);
    OSSL_PARAM_BLD_push_octet_string(build, OSSL_PKEY_PARAM_PUB_KEY, pub->data, pub->len);
    if (priv)
        OSSL_PARAM_BLD_push_BN(build, OSSL_PKEY_PARAM_PRIV_KEY, number(priv));
    if (EVP_PKEY_fromdata_init(context) > 0)
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, OSSL_PARAM_BLD_to_param(build));
    return key;
}

static EVP_PKEY_CTX *context_for(EVP_PKEY *key, int (*init)(EVP_PKEY_CTX *))
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);

    return context && init(context) > 0 ? context : NULL;
}

/* A context that names its group makes keys faster than one that copies the group from a key. */
static EVP_PKEY_CTX *generator_like(EVP_PKEY *key)
{
    EVP_PKEY_CTX *context;
    char group[ROOM];

    if (!EVP_PKEY_get_group_name(key, group, sizeof group, NULL))
        return context_for(key, EVP_PKEY_keygen_init);
    context = EVP_PKEY_CTX_new_from_name(NULL, EVP_PKEY_get0_type_name(key), NULL);
    return EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_group_name(context, group) > 0 ? context : NULL;
}

static int load_key(size_t slot, const bench_input *in)
{
    slots[slot].in = in;
    keys[slot].key = is_raw() ? EVP_PKEY_new_raw_private_key(raw_type(), NULL, in->priv.data, in->priv.len)
                              : ec_key(curve->scheme == SCHEME_SM2 ? "SM2" : "EC", &in->pub, &in->priv);
    return keys[slot].key && (generator || (generator = generator_like(keys[slot].key)));
}

static int load_peer(size_t slot, EVP_PKEY *peer)
{
    return (slots[slot].derive = context_for(keys[slot].key, EVP_PKEY_derive_init))
        && peer && EVP_PKEY_derive_set_peer(slots[slot].derive, peer) > 0;
}

static int load_signature(size_t slot, const bench_input *in)
{
    uint8_t *der = slots[slot].signature.data;

    return (slots[slot].sign = context_for(keys[slot].key, EVP_PKEY_sign_init))
        && (slots[slot].verify = context_for(keys[slot].key, EVP_PKEY_verify_init))
        && (slots[slot].signature.len = i2d_ECDSA_SIG(signature_of(&in->signature), &der)) > 0;
}

static int load_ec(size_t slot, const bench_input *in)
{
    return load_key(slot, in) && load_signature(slot, in) && load_peer(slot, ec_key("EC", &in->peer, NULL));
}

static int load_sm2(size_t slot, const bench_input *in)
{
    EC_KEY *key = keys[slot].sm2_key = EC_KEY_new_by_curve_name(NID_sm2);

    return key && load_key(slot, in) && load_signature(slot, in) && EC_KEY_set_private_key(key, number(&in->priv))
        && (keys[slot].sm2_peer = EC_POINT_new(EC_KEY_get0_group(key)))
        && EC_POINT_oct2point(EC_KEY_get0_group(key), keys[slot].sm2_peer, in->peer.data, in->peer.len, NULL);
}

static int load_xdh(size_t slot, const bench_input *in)
{
    return load_key(slot, in)
        && load_peer(slot, EVP_PKEY_new_raw_public_key(raw_type(), NULL, in->peer.data, in->peer.len));
}

static int load_eddsa(size_t slot, const bench_input *in)
{
    return load_key(slot, in)
        && EVP_DigestSignInit(keys[slot].eddsa_sign = EVP_MD_CTX_new(), NULL, NULL, NULL, keys[slot].key) > 0
        && EVP_DigestVerifyInit(keys[slot].eddsa_verify = EVP_MD_CTX_new(), NULL, NULL, NULL, keys[slot].key) > 0;
}

static int append_key(bytes *out, const EVP_PKEY *key, const bench_input *like)
{
    BIGNUM *priv = NULL;
    size_t pub_len = like->pub.len, priv_len = like->priv.len;

    if (!EVP_PKEY_get_octet_string_param(key, OSSL_PKEY_PARAM_PUB_KEY, extend(out, pub_len), pub_len, NULL))
        return 0;
    if (is_raw())
        return EVP_PKEY_get_raw_private_key(key, extend(out, priv_len), &priv_len);
    return EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &priv) && append_number(out, priv, priv_len);
}

static int append_rs(bytes *out, const uint8_t *der, size_t len)
{
    return append_signature(out, d2i_ECDSA_SIG(NULL, &der, len), curve->order.len);
}

/* EVP has no derive for SM2 keys. */
static int derive_sm2(size_t slot, bytes *out)
{
    uint8_t secret[32];

    return ECDH_compute_key(secret, sizeof secret, keys[slot].sm2_peer, keys[slot].sm2_key, NULL) > 0
        && append(out, secret, sizeof secret);
}

/* An EdDSA context serves one message. Without a key, initialising it again keeps the one it has. */
static int sign_eddsa(size_t slot, bytes *out)
{
    const bytes *message = &slots[slot].in->message;
    uint8_t signature[ROOM];
    size_t len = sizeof signature;

    return EVP_DigestSignInit(keys[slot].eddsa_sign, NULL, NULL, NULL, NULL) > 0
        && EVP_DigestSign(keys[slot].eddsa_sign, signature, &len, message->data, message->len) > 0
        && append(out, signature, len);
}

static int verify_eddsa(size_t slot, bytes *out)
{
    const bytes *message = &slots[slot].in->message, *signature = &slots[slot].in->signature;

    return EVP_DigestVerifyInit(keys[slot].eddsa_verify, NULL, NULL, NULL, NULL) > 0
        && EVP_DigestVerify(keys[slot].eddsa_verify, signature->data, signature->len, message->data,
                            message->len) == 1;
}

const bench_side *side_open(bench_curve *wanted)
{
    static const bench_side ec = {load_ec, {keygen, derive, sign, verify}};
    static const bench_side sm2 = {load_sm2, {keygen, derive_sm2, sign, verify}};
    static const bench_side xdh = {load_xdh, {keygen, derive}};
    static const bench_side eddsa = {load_eddsa, {keygen, NULL, sign_eddsa, verify_eddsa}};

    curve = wanted;
    if (curve->scheme == SCHEME_ECDSA)
        return ec_key("EC", &curve->generator, NULL) ? &ec : NULL;
    if (is_named(curve, "SM2", SCHEME_SM2))
        return &sm2;
    if (is_named(curve, "Curve25519", SCHEME_XDH) || is_named(curve, "Curve448", SCHEME_XDH))
        return &xdh;
    if (is_named(curve, "Ed25519", SCHEME_EDDSA) || is_named(curve, "Ed448", SCHEME_EDDSA))
        return &eddsa;
    return NULL;
}
