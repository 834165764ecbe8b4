/* The provider that ./openssl.cnf loads, against the default provider. A key comes from parameters, from a file or
 * from a TLS share, and is then used. Both sides must give the same answers. A curve that OpenSSL lacks has only our
 * side, which is checked with OpenSSL's arithmetic. */

#include "fuzz.h"

#include <openssl/decoder.h>
#include <openssl/provider.h>
#include <openssl/x509.h>

static OSSL_LIB_CTX *ours, *theirs;

typedef enum { PARAMETERS, KEY_FILE, SHARE, SOURCE_COUNT } Source;
static const char *const source_names[] = {"import", "key_file", "share"};

/* All the choices, made before either side runs. A part that is absent has no data. */
typedef struct {
    const Curve *curve;
    Source source;
    Bytes priv, pub, file, sig, msg, own_priv;
    int selection, is_compressed, is_file_edited, validates_peer;
} Script;

void start(void)
{
    CHECK(OSSL_LIB_CTX_load_config(ours = OSSL_LIB_CTX_new(), "openssl.cnf"));
    CHECK(OSSL_PROVIDER_available(ours, "eccgen"));
    CHECK(OSSL_PROVIDER_load(theirs = OSSL_LIB_CTX_new(), "default"));
}

static int is_raw(const Curve *curve)
{
    return curve->scheme == XDH || curve->scheme == EDDSA;
}

static int is_new(const Curve *curve)
{
    return OBJ_sn2nid(curve->name) == NID_undef;
}

/* ---- Scripts ---- */

static Bytes tagged(int tag, Bytes contents)
{
    uint8_t header[4], *cursor = header;

    ASN1_put_object(&cursor, tag & V_ASN1_CONSTRUCTED ? 1 : 0, (int)contents.len, tag & 0x1f, tag & 0xc0);
    return joined(copy_of(header, (size_t)(cursor - header)), contents);
}

static Bytes oid(const char *dotted)
{
    ASN1_OBJECT *object = OWN(ASN1_OBJECT, OBJ_txt2obj(dotted, 1));

    return tagged(6, copy_of(OBJ_get0_data(object), OBJ_length(object)));
}

static Bytes any_file(const Script *script)
{
    const Curve *curve = script->curve;
    Bytes name = oid(curve->oid), key = script->priv;
    Bytes algorithm = tagged(0x30, is_raw(curve) ? name : joined(oid("1.2.840.10045.2.1"), name));
    Bytes bits = script->pub.data == NULL ? zeros(0) : tagged(3, joined(zeros(1), script->pub));

    if (key.data == NULL)
        return tagged(0x30, joined(algorithm, bits));
    key = tagged(4, key);
    if (!is_raw(curve)) {
        int is_bare = choose(3) == 2;

        key = joined(joined(copy_of("\2\1\1", 3), key), is_bare || choose(2) ? tagged(0xa0, name) : zeros(0));
        key = tagged(0x30, joined(key, bits.len > 0 ? tagged(0xa1, bits) : bits));
        if (is_bare)
            return key;
    }
    return tagged(0x30, joined(joined(copy_of("\2\1\0", 3), algorithm), tagged(4, key)));
}

/* One of the encodings that BER allows, or that a careless writer gives. */
static Bytes any_integer(Bytes number)
{
    size_t len = (size_t)BN_num_bytes(from_bytes(number));
    Bytes digits = to_bytes(from_bytes(number), len);

    return tagged(2, joined(zeros((len == 0 || digits.data[0] >> 7) ^ rarely()), digits));
}

static Bytes any_der(Bytes rs)
{
    size_t half = rs.len / 2;
    Bytes r = any_integer((Bytes){rs.data, half}), both = joined(r, any_integer((Bytes){rs.data + half, half}));
    uint8_t long_form[] = {0x30, 0x82, 0, (uint8_t)both.len};

    return rarely() ? joined(copy_of(long_form, sizeof long_form), both) : tagged(0x30, both);
}

static Bytes own_public_key(const Curve *curve, Bytes priv)
{
    EVP_PKEY *key;
    Bytes pub = zeros(curve->raw_bytes);

    if (!is_raw(curve))
        return any_encoding(curve, combination(curve, from_bytes(priv), NULL, NULL));
    if ((key = OWN(EVP_PKEY, EVP_PKEY_new_raw_private_key_ex(theirs, curve->name, NULL, priv.data, priv.len))) != NULL)
        CHECK(EVP_PKEY_get_raw_public_key(key, pub.data, &pub.len));
    return edited(pub);
}

static Script any_script(const Curve *curve)
{
    size_t size = is_raw(curve) ? curve->raw_bytes : curve->scalar_bytes;
    Script script = {.curve = curve, .source = choose(SOURCE_COUNT), .selection = EVP_PKEY_KEYPAIR};

    script.own_priv = is_raw(curve) ? any_bytes(size) : copy_of("\x12\x34", 2);
    if (script.source != SHARE && choose(2)) {
        script.priv = edited(to_bytes(any_number(curve), size + (size_t)rarely()));
        if (choose(4) > 0)
            script.pub = own_public_key(curve, rarely() ? script.own_priv : script.priv);
        script.msg = any_bytes(32);
    } else if (curve->scheme == XDH) {
        script.pub = edited(any_xdh_peer(curve));
    } else {
        Claim claim = any_claim(curve, curve->scheme);

        script.pub = is_raw(curve) ? edited(claim.pub) : claim.pub;
        script.sig = edited(is_raw(curve) ? claim.sig : any_der(claim.sig));
        script.msg = curve->scheme == SM2 ? edited(claim.msg) : claim.msg;
    }
    if (script.source == KEY_FILE) {
        Bytes clean = any_file(&script);

        script.file = edited(edited(edited(clean)));
        script.is_file_edited = script.file.len != clean.len || memcmp(script.file.data, clean.data, clean.len) != 0;
    }
    if (script.source == PARAMETERS && !is_new(curve) && rarely())
        script.selection = choose(2) ? EVP_PKEY_PUBLIC_KEY : EVP_PKEY_KEY_PARAMETERS;
    script.is_compressed = !is_new(curve) && rarely();
    script.validates_peer = (int)choose(2);
    return script;
}

/* ---- Keys ---- */

static EVP_PKEY_CTX *context_of(OSSL_LIB_CTX *side, EVP_PKEY *key)
{
    return OWN(EVP_PKEY_CTX, EVP_PKEY_CTX_new_from_pkey(side, key, NULL));
}

static EVP_PKEY *imported(OSSL_LIB_CTX *side, const Script *script)
{
    const Curve *curve = script->curve;
    const char *type = curve->scheme == ECDSA && !is_new(curve) ? "EC" : curve->name;
    EVP_PKEY_CTX *context = OWN(EVP_PKEY_CTX, EVP_PKEY_CTX_new_from_name(side, type, NULL));
    OSSL_PARAM params[5] = {0}, *p = params;
    Bytes priv = script->priv;
    EVP_PKEY *key = NULL;

    if (!is_raw(curve))
        *p++ = OSSL_PARAM_construct_utf8_string("group", (char *)curve->name, 0);
    if (script->is_compressed)
        *p++ = OSSL_PARAM_construct_utf8_string("point-format", "compressed", 0);
    if (script->pub.data != NULL)
        *p++ = OSSL_PARAM_construct_octet_string("pub", script->pub.data, script->pub.len);
    if (priv.data != NULL && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && !is_raw(curve))
        priv = reversed(priv);
    if (priv.data != NULL)
        *p++ = (is_raw(curve) ? (OSSL_PARAM)OSSL_PARAM_octet_string("priv", priv.data, priv.len)
                              : (OSSL_PARAM)OSSL_PARAM_BN("priv", priv.data, priv.len));
    CHECK(EVP_PKEY_fromdata_init(context) > 0);
    return EVP_PKEY_fromdata(context, &key, script->selection, params) > 0 ? OWN(EVP_PKEY, key) : NULL;
}

static EVP_PKEY *from_file(OSSL_LIB_CTX *side, Bytes file)
{
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *decoder = OSSL_DECODER_CTX_new_for_pkey(&key, "DER", NULL, NULL, 0, side, NULL);
    const uint8_t *cursor = file.data;

    OSSL_DECODER_from_data(OWN(OSSL_DECODER_CTX, decoder), &cursor, &file.len);
    return OWN(EVP_PKEY, key);
}

static EVP_PKEY *own_key(OSSL_LIB_CTX *side, const Script *script)
{
    Script plain = {.curve = script->curve, .priv = script->own_priv, .selection = EVP_PKEY_KEYPAIR};

    return imported(side, &plain);
}

static EVP_PKEY *key_of(OSSL_LIB_CTX *side, const Script *script)
{
    EVP_PKEY *key;

    if (script->source != SHARE)
        return script->source == KEY_FILE ? from_file(side, script->file) : imported(side, script);
    key = OWN(EVP_PKEY, EVP_PKEY_new());
    return EVP_PKEY_copy_parameters(key, own_key(side, script)) > 0
        && EVP_PKEY_set1_encoded_public_key(key, script->pub.data, script->pub.len) > 0 ? key : NULL;
}

/* ---- Uses. Each gives no bytes if it fails. ---- */

static Bytes part_of(EVP_PKEY *key, const char *name, unsigned type)
{
    uint8_t room[300] = {0};
    OSSL_PARAM question[] = {OSSL_PARAM_DEFN(name, type, room, sizeof room), OSSL_PARAM_END};
    BIGNUM *number = from_bytes(zeros(0));

    if (!EVP_PKEY_get_params(key, question) || !OSSL_PARAM_modified(question))
        return zeros(0);
    if (type != OSSL_PARAM_UNSIGNED_INTEGER)
        return copy_of(room, question->return_size);
    CHECK(OSSL_PARAM_get_BN(question, &number));
    return to_bytes(number, sizeof room);
}

static Bytes public_file(EVP_PKEY *key)
{
    uint8_t room[2000], *cursor = room;
    int len = i2d_PUBKEY(key, &cursor);

    return copy_of(room, len > 0 ? (size_t)len : 0);
}

static Bytes secret(OSSL_LIB_CTX *side, EVP_PKEY *key, EVP_PKEY *peer, int validates)
{
    EVP_PKEY_CTX *context = context_of(side, key);
    uint8_t room[100];
    size_t len = sizeof room;
    int ok = EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer_ex(context, peer, validates) > 0
        && EVP_PKEY_derive(context, room, &len) > 0;

    return copy_of(room, ok ? len : 0);
}

static Bytes signature(OSSL_LIB_CTX *side, EVP_PKEY *key, const Script *script)
{
    EVP_MD_CTX *hashing = OWN(EVP_MD_CTX, EVP_MD_CTX_new());
    EVP_PKEY_CTX *context = context_of(side, key);
    uint8_t room[200];
    size_t len = sizeof room;
    int ok = is_raw(script->curve)
        ? EVP_DigestSignInit_ex(hashing, NULL, NULL, side, NULL, key, NULL) > 0
            && EVP_DigestSign(hashing, room, &len, script->msg.data, script->msg.len) > 0
        : EVP_PKEY_sign_init(context) > 0 && EVP_PKEY_sign(context, room, &len, script->msg.data, script->msg.len) > 0;

    return copy_of(room, ok ? len : 0);
}

static int verifies(OSSL_LIB_CTX *side, EVP_PKEY *key, const Script *script, Bytes sig)
{
    EVP_MD_CTX *hashing = OWN(EVP_MD_CTX, EVP_MD_CTX_new());
    EVP_PKEY_CTX *context = context_of(side, key);

    if (is_raw(script->curve))
        return EVP_DigestVerifyInit_ex(hashing, NULL, NULL, side, NULL, key, NULL) > 0
            && EVP_DigestVerify(hashing, sig.data, sig.len, script->msg.data, script->msg.len) > 0;
    return EVP_PKEY_verify_init(context) > 0
        && EVP_PKEY_verify(context, sig.data, sig.len, script->msg.data, script->msg.len) > 0;
}

/* ---- Comparing ---- */

static int are_equal(Bytes a, Bytes b)
{
    return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

static int counted(const Script *script, const char *operation, int verdict)
{
    name_case(script->curve->name, operation);
    count_verdict(verdict);
    return verdict;
}

/* The expression is evaluated for each side, with that side's key. */
#define ON(library, its_key, expression) ({ OSSL_LIB_CTX *side = library; EVP_PKEY *key = its_key; \
                                            (void)side; expression; })
#define SAME(expression) CHECK(ON(ours, mine, expression) == ON(theirs, other, expression))
#define SAME_BYTES(expression) CHECK(are_equal(ON(ours, mine, expression), ON(theirs, other, expression)))

static int ignore(const OSSL_PARAM *params, void *argument)
{
    (void)params, (void)argument;
    return 1;
}

static void compare(const Script *script, EVP_PKEY *mine, EVP_PKEY *other)
{
    const Curve *curve = script->curve;
    int has_public = part_of(other, "pub", OSSL_PARAM_OCTET_STRING).len > 0;

    SAME(EVP_PKEY_public_check(context_of(side, key)) > 0);
    SAME(EVP_PKEY_private_check(context_of(side, key)) > 0);
    SAME(EVP_PKEY_pairwise_check(context_of(side, key)) > 0);
    /* OpenSSL reads a file whose private key is longer than the order, but cannot hand that to another provider. */
    if ((curve->scheme == ECDSA || curve->scheme == XDH) && EVP_PKEY_export(other, EVP_PKEY_KEYPAIR, ignore, NULL)) {
        Bytes expected = secret(theirs, own_key(theirs, script), other, script->validates_peer);

        counted(script, "derive", expected.len > 0);
        CHECK(are_equal(secret(ours, own_key(ours, script), mine, script->validates_peer), expected));
        SAME_BYTES(secret(side, key, key, 0));
    }
    if (script->sig.data != NULL && has_public)
        CHECK(verifies(ours, mine, script, script->sig)
              == counted(script, "verify", verifies(theirs, other, script, script->sig)));
    if (script->priv.data != NULL && EVP_PKEY_check(context_of(theirs, other)) > 0 && curve->scheme != XDH)
        CHECK(verifies(theirs, other, script, signature(ours, mine, script)));
    SAME_BYTES(part_of(key, "pub", OSSL_PARAM_OCTET_STRING));
    SAME_BYTES(part_of(key, "priv", is_raw(curve) ? OSSL_PARAM_OCTET_STRING : OSSL_PARAM_UNSIGNED_INTEGER));
    SAME_BYTES(public_file(key));
}

/* Whether a new curve takes the parts. Only a file's halves must belong together. */
static int is_acceptable(const Script *script)
{
    const Curve *curve = script->curve;
    BIGNUM *priv = script->priv.data == NULL ? NULL : from_bytes(script->priv);
    EC_POINT *pub = script->pub.data == NULL ? NULL : decoded(curve, script->pub);

    if ((priv != NULL && !is_scalar(curve, priv)) || (script->pub.data != NULL && pub == NULL))
        return 0;
    return script->source != KEY_FILE || priv == NULL || pub == NULL
        || EC_POINT_cmp(curve->group, pub, combination(curve, priv, NULL, NULL), scratch) == 0;
}

static void check_new(const Script *script, EVP_PKEY *key)
{
    const Curve *curve = script->curve;
    Bytes encoding = part_of(key, "pub", OSSL_PARAM_OCTET_STRING);
    EC_POINT *pub = decoded(curve, encoding), *shared;
    EC_KEY *reference = OWN(EC_KEY, EC_KEY_new());
    int is_valid, agrees;

    if (encoding.len == 0)
        return;
    CHECK(pub != NULL && EC_KEY_set_group(reference, curve->group) && EC_KEY_set_public_key(reference, pub));
    if (!script->is_file_edited && script->pub.data != NULL)
        CHECK(EC_POINT_cmp(curve->group, pub, decoded(curve, script->pub), scratch) == 0);
    CHECK(EVP_PKEY_eq(key, from_file(ours, public_file(key))) == 1);
    is_valid = EC_KEY_check_key(reference);
    CHECK((EVP_PKEY_public_check(context_of(ours, key)) > 0) == is_valid);

    shared = combination(curve, NULL, from_bytes(script->own_priv), combination(curve, NULL, curve->h, pub));
    agrees = !EC_POINT_is_at_infinity(curve->group, shared) && (is_valid || !script->validates_peer);
    encoding = to_bytes(x_of(curve, shared), counted(script, "derive", agrees) ? curve->field_bytes : 0);
    CHECK(are_equal(secret(ours, own_key(ours, script), key, script->validates_peer), encoding));
    if (script->sig.data != NULL) {
        Bytes msg = script->msg, sig = script->sig;

        is_valid = is_valid && ECDSA_verify(0, msg.data, (int)msg.len, sig.data, (int)sig.len, reference) == 1;
        CHECK(verifies(ours, key, script, sig) == counted(script, "verify", is_valid));
    }
}

void run(void)
{
    const Curve *curve = &curves[choose((unsigned)curve_count)];
    Script script;
    EVP_PKEY *mine, *other;

    /* The module has no GOST curve, and its new curve has the most code of its own. */
    if (curve->scheme == GOST)
        curve = &curves[curve_count - 1];
    script = any_script(curve);
    NOTE(script.priv), NOTE(script.pub), NOTE(script.file), NOTE(script.sig), NOTE(script.msg);
    name_case(curve->name, source_names[script.source]);
    mine = key_of(ours, &script);
    count_verdict(mine != NULL);
    if (is_new(curve)) {
        CHECK(script.is_file_edited || (mine != NULL) == is_acceptable(&script));
        if (mine != NULL && EVP_PKEY_is_a(mine, curve->name))
            check_new(&script, mine);
    } else {
        other = key_of(theirs, &script);
        CHECK((mine != NULL) == (other != NULL));
        if (mine != NULL)
            compare(&script, mine, other);
    }
}
