/* ${notice} */

/* EVP_PKEY_METHODs for X25519, X448, Ed25519 and Ed448. The keys remain OpenSSL's own. */

#include "engine.h"

static const EddsaVariant pure = {ECCGEN_EDDSA_PURE, NULL, 0};

static int nids[CURVE_COUNT], slots[CURVE_COUNT], nid_count;
static const Curve *served[CURVE_COUNT];

static int index_of(int nid)
{
    for (int i = 0; i < nid_count; i++)
        if (nids[i] == nid)
            return i;
    return -1;
}

static const Curve *curve_of(const EVP_PKEY *key)
{
    int i = key == NULL ? -1 : index_of(EVP_PKEY_base_id(key));

    return i < 0 || !pass_self_test(served[i]) ? NULL : served[i];
}

/* OpenSSL's own method for the key, which serves a curve that has failed its self-test. */
static const EVP_PKEY_METHOD *find_builtin(const EVP_PKEY *key)
{
    return key == NULL ? NULL : EVP_PKEY_meth_find(EVP_PKEY_base_id(key));
}

static int read_public(const Curve *curve, uint8_t *pub, const EVP_PKEY *key)
{
    size_t len = curve->public_bytes;

    return EVP_PKEY_get_raw_public_key(key, pub, &len) && len == curve->public_bytes;
}

static int read_private(const Curve *curve, uint8_t *priv, const EVP_PKEY *key)
{
    size_t len = curve->private_bytes;

    return EVP_PKEY_get_raw_private_key(key, priv, &len) && len == curve->private_bytes;
}

/* Returns whether `out` is there and has room for the result. Sets *ok to what the caller returns if not. */
static int has_room(const Curve *curve, const uint8_t *out, size_t *out_len, int *ok)
{
    int fits = out != NULL && *out_len >= (size_t)curve->max_size;

    *ok = out == NULL;
    *out_len = (size_t)curve->max_size;
    return fits;
}

static int derive(EVP_PKEY_CTX *context, unsigned char *out, size_t *out_len)
{
    const EVP_PKEY *key = EVP_PKEY_CTX_get0_pkey(context), *peer = EVP_PKEY_CTX_get0_peerkey(context);
    const Curve *curve = curve_of(key);
    uint8_t priv[MAX_PRIVATE_BYTES], pub[MAX_PUBLIC_BYTES];
    int (*builtin)(EVP_PKEY_CTX *, unsigned char *, size_t *);
    int ok = 0;

    if (curve == NULL && find_builtin(key) != NULL) {
        EVP_PKEY_meth_get_derive(find_builtin(key), NULL, &builtin);
        return builtin(context, out, out_len);
    }
    if (curve == NULL || curve_of(peer) != curve || !has_room(curve, out, out_len, &ok))
        return ok;
    trace_call(curve, DERIVE);
    ok = read_private(curve, priv, key) && read_public(curve, pub, peer)
        && curve->derive(out, priv, pub, curve->public_bytes) == ECCGEN_OK;
    wipe_secret(priv, sizeof priv);
    return ok;
}

static int sign(EVP_MD_CTX *context, unsigned char *sig, size_t *sig_len, const unsigned char *msg, size_t len)
{
    const EVP_PKEY *key = EVP_PKEY_CTX_get0_pkey(EVP_MD_CTX_pkey_ctx(context));
    const Curve *curve = curve_of(key);
    uint8_t seed[MAX_PRIVATE_BYTES], pub[MAX_PUBLIC_BYTES];
    SigningKey expanded;
    int (*builtin)(EVP_MD_CTX *, unsigned char *, size_t *, const unsigned char *, size_t);
    int ok = 0;

    if (curve == NULL && find_builtin(key) != NULL) {
        EVP_PKEY_meth_get_digestsign((EVP_PKEY_METHOD *)find_builtin(key), &builtin);
        return builtin(context, sig, sig_len, msg, len);
    }
    if (curve == NULL || !has_room(curve, sig, sig_len, &ok))
        return ok;
    trace_call(curve, SIGN);
    ok = read_private(curve, seed, key) && curve->expand(&expanded, pub, seed) == ECCGEN_OK
        && curve->eddsa_sign(sig, &expanded, msg, len, &pure) == ECCGEN_OK;
    wipe_secret(seed, sizeof seed);
    wipe_secret(&expanded, sizeof expanded);
    return ok;
}

static int verify(EVP_MD_CTX *context, const unsigned char *sig, size_t sig_len, const unsigned char *msg, size_t len)
{
    const EVP_PKEY *key = EVP_PKEY_CTX_get0_pkey(EVP_MD_CTX_pkey_ctx(context));
    const Curve *curve = curve_of(key);
    uint8_t pub[MAX_PUBLIC_BYTES];
    int (*builtin)(EVP_MD_CTX *, const unsigned char *, size_t, const unsigned char *, size_t);

    if (curve == NULL && find_builtin(key) != NULL) {
        EVP_PKEY_meth_get_digestverify((EVP_PKEY_METHOD *)find_builtin(key), &builtin);
        return builtin(context, sig, sig_len, msg, len);
    }
    if (curve == NULL)
        return 0;
    trace_call(curve, VERIFY);
    return sig_len == (size_t)curve->max_size && read_public(curve, pub, key)
        && curve->eddsa_verify(sig, pub, msg, len, &pure) == ECCGEN_OK;
}

/* From 3.0, OpenSSL validates these keys, but only in its providers. Any public key of the right length is valid. */
static int check_public_key(EVP_PKEY *key)
{
    size_t len;

    return EVP_PKEY_get_raw_public_key(key, NULL, &len);
}

static int check_key_pair(EVP_PKEY *key)
{
    uint8_t priv[MAX_PRIVATE_BYTES];
    size_t len = sizeof priv;
    EVP_PKEY *rebuilt = EVP_PKEY_get_raw_private_key(key, priv, &len)
        ? EVP_PKEY_new_raw_private_key(EVP_PKEY_base_id(key), NULL, priv, len) : NULL;
    int ok = rebuilt != NULL && EVP_PKEY_cmp(key, rebuilt) == 1;

    wipe_secret(priv, sizeof priv);
    EVP_PKEY_free(rebuilt);
    return ok;
}

/* From 3.0, TLS asks for the parameters of these curves, which are no more than their names. */
% for name in ("X25519", "X448"):
static int ${name.lower()}_paramgen(EVP_PKEY_CTX *context, EVP_PKEY *key)
{
    (void)context;
    return EVP_PKEY_set_type(key, NID_${name});
}

% endfor
static EVP_PKEY_METHOD *new_method(int nid, const Curve *curve)
{
    const EVP_PKEY_METHOD *builtin = EVP_PKEY_meth_find(nid);
    EVP_PKEY_METHOD *method;
    int flags;

    if (builtin == NULL)
        return NULL;
    EVP_PKEY_meth_get0_info(NULL, &flags, builtin);
    if ((method = EVP_PKEY_meth_new(nid, flags)) == NULL)
        return NULL;
    EVP_PKEY_meth_copy(method, builtin);
    if (RUNNING_FROM(3, 0)) {
        EVP_PKEY_meth_set_check(method, check_key_pair);
        EVP_PKEY_meth_set_public_check(method, check_public_key);
    }
    if (curve->family == FAMILY_XDH) {
        EVP_PKEY_meth_set_derive(method, NULL, derive);
        EVP_PKEY_meth_set_paramgen(method, NULL, nid == NID_X25519 ? x25519_paramgen : x448_paramgen);
    } else {
        EVP_PKEY_meth_set_digestsign(method, sign);
        EVP_PKEY_meth_set_digestverify(method, verify);
    }
    return method;
}

/* OpenSSL frees an ENGINE's methods with it, so each ENGINE has its own, in its extra data. */
static int select_method(ENGINE *engine, EVP_PKEY_METHOD **method, const int **list, int nid)
{
    int i = index_of(nid);

    if (method == NULL) {
        *list = nids;
        return nid_count;
    }

    /* If fips=yes was set after the ENGINE had registered, OpenSSL no longer asks the providers. Refuse. */
    *method = i < 0 || IS_FIPS_ENABLED() ? NULL : ENGINE_get_ex_data(engine, slots[i]);
    return *method != NULL;
}

static int enlist(const Curve *curve)
{
    int nid = OBJ_sn2nid(curve->name);

    if (index_of(nid) >= 0)
        return 1;
    if ((slots[nid_count] = ENGINE_get_ex_new_index(0, NULL, NULL, NULL, NULL)) < 0)
        return 0;
    served[nid_count] = curve;
    nids[nid_count++] = nid;
    return 1;
}

int bind_ecx(ENGINE *engine)
{
    for (const Curve *curve = curves; curve < curves + CURVE_COUNT; curve++)
        if (curve->family != FAMILY_EC && serves_anything(curve) && !enlist(curve))
            return 0;
    for (int i = 0; i < nid_count; i++) {
        EVP_PKEY_METHOD *method = new_method(nids[i], served[i]);

        if (method == NULL || !ENGINE_set_ex_data(engine, slots[i], method)) {
            EVP_PKEY_meth_free(method);
            return 0;
        }
    }
    return nid_count == 0 || ENGINE_set_pkey_meths(engine, select_method);
}
