/* gost-engine through EVP. ENGINE_PATH names the build to load. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/engine.h>

#include "evp.h"

static ENGINE *engine;
static EVP_MD_CTX *hasher;

/* The hash that the engine's VKO ends with, found as the engine finds it. */
static int streebog(uint8_t *out, const uint8_t *in, size_t len)
{
    return EVP_DigestInit_ex(hasher, EVP_get_digestbynid(NID_id_GostR3411_2012_256), NULL)
        && EVP_DigestUpdate(hasher, in, len) && EVP_DigestFinal_ex(hasher, out, NULL);
}

static int start(void)
{
    int type = curve->p.len == 32 ? NID_id_GostR3410_2012_256 : NID_id_GostR3410_2012_512;

    return (engine = ENGINE_by_id("dynamic")) && ENGINE_ctrl_cmd_string(engine, "SO_PATH", ENGINE_PATH, 0)
        && ENGINE_ctrl_cmd_string(engine, "LOAD", NULL, 0) && ENGINE_init(engine)
        && ENGINE_register_pkey_asn1_meths(engine) && (hasher = EVP_MD_CTX_new())
        && (generator = EVP_PKEY_CTX_new_id(type, engine)) && EVP_PKEY_keygen_init(generator) > 0
        && EVP_PKEY_CTX_ctrl_str(generator, "paramset", curve->oid) > 0;
}

/* The engine has no import but DER, so a new key is overwritten. */
static EVP_PKEY *key_of(const bytes *pub, const bytes *priv)
{
    EVP_PKEY *key = NULL;
    int ok = EVP_PKEY_keygen(generator, &key) > 0 && EC_KEY_oct2key(EVP_PKEY_get0(key), pub->data, pub->len, NULL)
          && (!priv || EC_KEY_oct2priv(EVP_PKEY_get0(key), priv->data, priv->len));

    return ok ? key : NULL;
}

/* The engine's signature is s || r, so this converts both ways. */
static int append_rs(bytes *out, const uint8_t *signature, size_t len)
{
    return append(out, signature + len / 2, len / 2) && append(out, signature, len / 2);
}

static int load(size_t slot, const bench_input *in)
{
    EVP_PKEY *key, *peer;

    slots[slot].in = in;
    return (engine || start()) && (key = key_of(&in->pub, &in->priv)) && (peer = key_of(&in->peer, NULL))
        && EVP_PKEY_sign_init(slots[slot].sign = EVP_PKEY_CTX_new(key, engine)) > 0
        && EVP_PKEY_verify_init(slots[slot].verify = EVP_PKEY_CTX_new(key, engine)) > 0
        && EVP_PKEY_derive_init(slots[slot].derive = EVP_PKEY_CTX_new(key, engine)) > 0
        && EVP_PKEY_derive_set_peer(slots[slot].derive, peer) > 0
        && EVP_PKEY_CTX_ctrl(slots[slot].derive, -1, -1, EVP_PKEY_CTRL_SET_IV, in->ukm.len, (void *)in->ukm.data) > 0
        && append_rs(&slots[slot].signature, in->signature.data, in->signature.len);
}

static int append_key(bytes *out, const EVP_PKEY *outer, const bench_input *like)
{
    const EC_KEY *key = EVP_PKEY_get0(outer);
    size_t pub_len = like->pub.len, priv_len = like->priv.len;

    return EC_POINT_point2oct(EC_KEY_get0_group(key), EC_KEY_get0_public_key(key), POINT_CONVERSION_UNCOMPRESSED,
                              extend(out, pub_len), pub_len, NULL)
        && EC_KEY_priv2oct(key, extend(out, priv_len), priv_len);
}

const bench_side *side_open(bench_curve *wanted)
{
    static const bench_side side = {load, {keygen, derive, sign, verify}};
    static const char russian_arc[] = "1.2.643.";

    if (wanted->scheme != SCHEME_GOST || strncmp(wanted->oid, russian_arc, strlen(russian_arc)) != 0)
        return NULL;
    wanted->vko_hash = streebog;
    curve = wanted;
    return &side;
}
