/* ${notice} */

/* Signing and verifying: ECDSA, SM2 and EdDSA. */

#include <limits.h>

#include "provider_signer.h"

#define SM2_DIGEST_BYTES 32
#define SM2_MAX_ID_BYTES 8190

/* ---- On digests, and EdDSA ---- */

/* The key may have been changed since the operation began. */
static const Curve *curve_for(const Signer *signer, Operation operation)
{
    if (key_serves(signer->key, operation))
        return signer->key->curve;
    ERR_raise(ERR_LIB_PROV, PROV_R_INVALID_KEY);
    return NULL;
}

static int has_digest_size(const Signer *signer, size_t len)
{
    return signer->digest_size == 0 || len == signer->digest_size || FAIL(PROV_R_INVALID_DIGEST_LENGTH);
}

/* The hash for RFC 6979, or 0 if the core lacks it. */
static int nonce_hash(const Signer *signer)
{
    EVP_MD *md = fetch_digest(signer);
    int hash = md == NULL ? 0 : hash_of(md);

    EVP_MD_free(md);
    return hash;
}

/* Has the twin sign a digest, in a copy of the inner context, which keeps the parameters. */
static int sign_by_twin(
    const Signer *signer, uint8_t *sig, size_t *sig_len, size_t room, const uint8_t *digest, size_t len)
{
    void *twin = key_twin(signer->key), *inner = twin == NULL ? NULL : BUILTIN(signer).signature_dupctx(signer->inner);
    int ok = inner != NULL && BUILTIN(signer).signature_sign_init(inner, twin, NULL)
        && BUILTIN(signer).signature_sign(inner, sig, sig_len, room, digest, len);

    if (inner != NULL)
        BUILTIN(signer).signature_freectx(inner);
    return ok;
}

static int write_der(const Curve *curve, uint8_t *sig, size_t *sig_len, const uint8_t *rs)
{
    ECDSA_SIG *signature = signature_from_bytes(curve, rs);
    int len = signature == NULL ? 0 : i2d_ECDSA_SIG(signature, &sig);

    ECDSA_SIG_free(signature);
    *sig_len = len > 0 ? (size_t)len : 0;
    return len > 0;
}

/* Only the one DER encoding counts, with nothing after it. As OpenSSL's verification does, this returns -1 for another
 * encoding, and 0 for an r or s that is out of range. */
static int read_der(const Curve *curve, uint8_t *rs, const uint8_t *sig, size_t sig_len)
{
    const uint8_t *cursor = sig;
    uint8_t *again = NULL;
    ECDSA_SIG *signature = sig_len > INT_MAX ? NULL : d2i_ECDSA_SIG(NULL, &cursor, (long)sig_len);
    int is_der = signature != NULL
        && i2d_ECDSA_SIG(signature, &again) == (int)sig_len && memcmp(again, sig, sig_len) == 0;
    int result = is_der ? signature_to_bytes(curve, rs, signature) : -1;

    OPENSSL_free(again);
    ECDSA_SIG_free(signature);
    return result;
}

int signature_sign(void *context, uint8_t *sig, size_t *sig_len, size_t room, const uint8_t *in, size_t len)
{
    Signer *signer = context;
    const Curve *curve;
    const Secret *secret;
    uint8_t rs[2 * MAX_PRIVATE_BYTES];
    int hash = 0, result;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_sign(signer->inner, sig, sig_len, room, in, len);
    if ((curve = curve_for(signer, SIGN)) == NULL)
        return 0;
    *sig_len = (size_t)curve->max_size;
    if (sig == NULL)
        return 1;
    if (room < *sig_len)
        return FAIL(PROV_R_OUTPUT_BUFFER_TOO_SMALL);
    if (!has_digest_size(signer, len))
        return 0;
    if (signer->is_deterministic && (hash = nonce_hash(signer)) == 0)
        return sign_by_twin(signer, sig, sig_len, room, in, len);

    trace_call(curve, SIGN);
    select_library(&signer->key->host->library);
    secret = signer->key->secret;
    if (curve->family == FAMILY_EDDSA)
        return curve->eddsa_sign(sig, &secret->expanded, in, len, &signer->variant) == ECCGEN_OK
            || FAIL(PROV_R_FAILED_TO_SIGN);
    result = hash != 0 ? curve->sign_rfc6979(rs, secret->bytes, in, len, (eccgen_hash)hash)
                       : curve->sign(rs, secret->bytes, in, len);
    return result == ECCGEN_OK ? write_der(curve, sig, sig_len, rs) : FAIL(PROV_R_FAILED_TO_SIGN);
}

int signature_verify(void *context, const uint8_t *sig, size_t sig_len, const uint8_t *in, size_t len)
{
    Signer *signer = context;
    const Curve *curve;
    uint8_t rs[2 * MAX_PRIVATE_BYTES];
    int result;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_verify(signer->inner, sig, sig_len, in, len);
    if ((curve = curve_for(signer, VERIFY)) == NULL || !has_digest_size(signer, len))
        return 0;
    trace_call(curve, VERIFY);
    select_library(&signer->key->host->library);
    if (curve->family == FAMILY_EDDSA)
        return sig_len == (size_t)curve->max_size
            && curve->eddsa_verify(sig, signer->key->pub, in, len, &signer->variant) == ECCGEN_OK;
    if ((result = read_der(curve, rs, sig, sig_len)) <= 0)
        return result;
    return curve->verify(rs, signer->key->pub, curve->public_bytes, in, len) == ECCGEN_OK;
}

/* ---- On messages ---- */

/* Z_A of GB/T 32918.2, section 5.5. The core's sm2_digest would need the whole message at once. */
static int hash_z(Signer *signer)
{
    const Curve *curve = signer->key->curve;
    size_t id_len = signer->variant.context_len;
    uint8_t id_bits[2] = {(uint8_t)(id_len >> 5), (uint8_t)(id_len << 3)}, z[SM2_DIGEST_BYTES];
    eccgen_bytes parts[4] = {{id_bits, 2}, {signer->variant.context, id_len}};

    if (curve == NULL || id_len > SM2_MAX_ID_BYTES)
        return FAIL(PROV_R_INVALID_DATA);
    parts[2] = (eccgen_bytes){curve->sm2_domain, 4 * curve->field_bytes};
    parts[3] = (eccgen_bytes){signer->key->pub + 1, 2 * curve->field_bytes};
    signer->has_z = 1;
    select_library(&signer->key->host->library);
    return eccgen_host_hash(ECCGEN_SM3, z, sizeof z, parts, 4) && EVP_DigestUpdate(signer->hash, z, sizeof z);
}

static int update(Signer *signer, const uint8_t *data, size_t len)
{
    return signer->hash != NULL && (signer->type->family != FAMILY_SM2 || signer->has_z || hash_z(signer))
        && EVP_DigestUpdate(signer->hash, data, len);
}

static int finish(Signer *signer, uint8_t *digest, unsigned *len)
{
    return update(signer, NULL, 0) && EVP_DigestFinal_ex(signer->hash, digest, len);
}

% for verb in ("sign", "verify"):
int signature_digest_${verb}_update(void *context, const uint8_t *data, size_t len)
{
    Signer *signer = context;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_digest_${verb}_update(signer->inner, data, len);
    return update(signer, data, len);
}

% endfor
int signature_digest_sign_final(void *context, uint8_t *sig, size_t *sig_len, size_t room)
{
    Signer *signer = context;
    uint8_t digest[EVP_MAX_MD_SIZE] = {0};
    unsigned len = 0;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_digest_sign_final(signer->inner, sig, sig_len, room);
    return (sig == NULL || finish(signer, digest, &len)) && signature_sign(signer, sig, sig_len, room, digest, len);
}

int signature_digest_verify_final(void *context, const uint8_t *sig, size_t sig_len)
{
    Signer *signer = context;
    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned len;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_digest_verify_final(signer->inner, sig, sig_len);
    return finish(signer, digest, &len) ? signature_verify(signer, sig, sig_len, digest, len) : 0;
}

int signature_digest_sign(
    void *context, uint8_t *sig, size_t *sig_len, size_t room, const uint8_t *msg, size_t len)
{
    Signer *signer = context;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_digest_sign(signer->inner, sig, sig_len, room, msg, len);
    if (!is_sec1(signer->type))
        return signature_sign(signer, sig, sig_len, room, msg, len);
    return (sig == NULL || update(signer, msg, len)) && signature_digest_sign_final(signer, sig, sig_len, room);
}

int signature_digest_verify(void *context, const uint8_t *sig, size_t sig_len, const uint8_t *msg, size_t len)
{
    Signer *signer = context;

    if (signer->key == NULL)
        return BUILTIN(signer).signature_digest_verify(signer->inner, sig, sig_len, msg, len);
    if (!is_sec1(signer->type))
        return signature_verify(signer, sig, sig_len, msg, len);
    return update(signer, msg, len) ? signature_digest_verify_final(signer, sig, sig_len) : 0;
}

