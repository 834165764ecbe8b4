/* The C API against OpenSSL, on each back end whose library is in the current folder.
 * FUZZ_TARGET is "decoders", "verifiers" or "batches". */

#include "fuzz.h"

#include <dlfcn.h>
#include <openssl/ecdh.h>
#include <unistd.h>

#include "eccgen.h"

enum { ANY_FAILURE = -1, MAX_CURVES = 16, MAX_ITEMS = 2 * ECCGEN_BATCH_LANES + 4 };

static const char *const backends[] = {"ifma", "adx", "portable64", "portable32"};

/* The arguments of a call, and what it must give. */
typedef struct {
    Bytes priv, pub, msg, sig, out;
    int status;
} Case;

/* ---- What OpenSSL says ---- */

static EC_KEY *key_of(const Curve *curve, const BIGNUM *priv, const EC_POINT *pub)
{
    EC_KEY *key = OWN(EC_KEY, EC_KEY_new());

    CHECK(EC_KEY_set_group(key, curve->group) && (priv == NULL || EC_KEY_set_private_key(key, priv))
          && (pub == NULL || EC_KEY_set_public_key(key, pub)));
    EC_KEY_set_flags(key, EC_FLAG_COFACTOR_ECDH);
    return key;
}

static EC_POINT *public_point(const Curve *curve, Bytes encoding)
{
    EC_POINT *point = decoded(curve, encoding);

    return point != NULL && (BN_is_one(curve->h) || EC_KEY_check_key(key_of(curve, NULL, point))) ? point : NULL;
}

static Bytes any_private_key(const Curve *curve)
{
    return edited_at_same_length(to_bytes(any_number(curve), curve->scalar_bytes));
}

static void expect_point(Case *c, const Curve *curve, const EC_POINT *point, point_conversion_form_t form)
{
    c->out = zeros(1 + curve->field_bytes * (form == POINT_CONVERSION_COMPRESSED ? 1 : 2));
    if (point != NULL && !EC_POINT_is_at_infinity(curve->group, point))
        c->out = encoding_of(curve, point, form);
}

static void recode(Case *c, const Curve *curve, point_conversion_form_t form)
{
    EC_POINT *point = decoded(curve, c->pub = any_encoding(curve, any_point(curve)));

    c->status = point == NULL ? ECCGEN_BAD_POINT : ECCGEN_OK;
    expect_point(c, curve, point, form);
}

static void compress(Case *c, const Curve *curve)
{
    recode(c, curve, POINT_CONVERSION_COMPRESSED);
}

static void decompress(Case *c, const Curve *curve)
{
    recode(c, curve, POINT_CONVERSION_UNCOMPRESSED);
}

static void check_public_key(Case *c, const Curve *curve)
{
    c->pub = any_encoding(curve, any_point(curve));
    c->status = public_point(curve, c->pub) == NULL ? ECCGEN_BAD_POINT : ECCGEN_OK;
}

static void public_key(Case *c, const Curve *curve)
{
    BIGNUM *priv = from_bytes(c->priv = any_private_key(curve));

    c->status = is_scalar(curve, priv) ? ECCGEN_OK : ECCGEN_BAD_KEY;
    expect_point(c, curve, c->status ? NULL : combination(curve, priv, NULL, NULL), POINT_CONVERSION_UNCOMPRESSED);
}

static void ecdh(Case *c, const Curve *curve)
{
    BIGNUM *priv = from_bytes(c->priv = any_private_key(curve));
    EC_POINT *peer = decoded(curve, c->pub = any_encoding(curve, any_point(curve)));

    c->out = zeros(curve->field_bytes);
    if (!is_scalar(curve, priv))
        c->status = ECCGEN_BAD_KEY;
    else if (peer == NULL || ECDH_compute_key(c->out.data, c->out.len, peer, key_of(curve, priv, NULL), NULL) <= 0)
        c->status = ECCGEN_BAD_POINT;
}

static void mul(Case *c, const Curve *curve)
{
    BIGNUM *k = from_bytes(c->msg = edited(to_bytes(any_number(curve), curve->field_bytes + choose(3))));
    EC_POINT *point = decoded(curve, c->pub = any_encoding(curve, any_point(curve)));
    int is_infinite = (c->pub.len == 1 || c->pub.len == 1 + 2 * curve->field_bytes) && BN_is_zero(from_bytes(c->pub));

    c->status = c->msg.len > curve->field_bytes + 1 || (point == NULL && !is_infinite) ? ANY_FAILURE : ECCGEN_OK;
    point = c->status || is_infinite ? NULL : combination(curve, NULL, k, point);
    expect_point(c, curve, point, POINT_CONVERSION_UNCOMPRESSED);
}

/* OpenSSL has no GOST, so this and gost_verify are the standard's equations on its arithmetic. */
static void gost_vko(Case *c, const Curve *curve)
{
    BIGNUM *priv = from_bytes(c->priv = any_private_key(curve));
    BIGNUM *ukm = from_bytes(reversed(c->msg = edited(reversed(to_bytes(any_number(curve), choose(80))))));
    EC_POINT *point = decoded(curve, c->pub = any_encoding(curve, any_point(curve)));

    if (point != NULL && is_scalar(curve, priv)) {
        point = combination(curve, NULL, curve->h, point);
        point = combination(curve, NULL, BN_is_zero(ukm) ? priv : times(ukm, priv, curve->q), point);
    } else {
        point = NULL;
    }
    c->status = point == NULL || EC_POINT_is_at_infinity(curve->group, point) ? ANY_FAILURE : ECCGEN_OK;
    expect_point(c, curve, point, POINT_CONVERSION_UNCOMPRESSED);
}

static EVP_PKEY *raw_public_key(const Curve *curve, Bytes pub)
{
    return OWN(EVP_PKEY, EVP_PKEY_new_raw_public_key(OBJ_sn2nid(curve->name), NULL, pub.data, pub.len));
}

static void xdh(Case *c, const Curve *curve)
{
    Bytes priv = c->priv = reversed(to_bytes(any_number(curve), curve->raw_bytes));
    EVP_PKEY *key = OWN(EVP_PKEY, EVP_PKEY_new_raw_private_key(OBJ_sn2nid(curve->name), NULL, priv.data, priv.len));
    EVP_PKEY_CTX *context = OWN(EVP_PKEY_CTX, EVP_PKEY_CTX_new(key, NULL));

    c->pub = any_xdh_peer(curve);
    c->out = zeros(curve->raw_bytes);
    CHECK(EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, raw_public_key(curve, c->pub)) > 0);
    c->status = EVP_PKEY_derive(context, c->out.data, &c->out.len) > 0 ? ECCGEN_OK : ECCGEN_BAD_POINT;
}

static void take_claim(Case *c, const Curve *curve, Scheme scheme)
{
    Claim claim = any_claim(curve, scheme);

    c->pub = claim.pub, c->sig = claim.sig, c->msg = claim.msg;
}

static void verify(Case *c, const Curve *curve, Scheme scheme, int (*holds)(Case *, const Curve *, EC_POINT *))
{
    EC_POINT *pub;

    take_claim(c, curve, scheme);
    pub = public_point(curve, c->pub);
    c->status = pub == NULL ? ECCGEN_BAD_POINT : holds(c, curve, pub) ? ECCGEN_OK : ECCGEN_BAD_SIGNATURE;
}

static int ecdsa_holds(Case *c, const Curve *curve, EC_POINT *pub)
{
    Bytes der = der_of(c->sig);

    return ECDSA_verify(0, c->msg.data, (int)c->msg.len, der.data, (int)der.len, key_of(curve, NULL, pub)) == 1;
}

static int gost_holds(Case *c, const Curve *curve, EC_POINT *pub)
{
    const BIGNUM *q = curve->q, *e = times(from_bytes(reversed(c->msg)), BN_value_one(), q);
    BIGNUM *r = from_bytes((Bytes){c->sig.data, curve->scalar_bytes});
    BIGNUM *s = from_bytes((Bytes){c->sig.data + curve->scalar_bytes, curve->scalar_bytes});

    e = BN_is_zero(e) ? BN_value_one() : e;
    return is_scalar(curve, r) && is_scalar(curve, s)
        && BN_is_zero(minus(x_of(curve, combination(curve, over(s, e, q), over(minus(q, r, q), e, q), pub)), r, q));
}

static int sm2_holds(Case *c, const Curve *curve, EC_POINT *pub)
{
    Bytes der = der_of(c->sig), point = encoding_of(curve, pub, POINT_CONVERSION_UNCOMPRESSED);
    OSSL_PARAM params[] = {
        OSSL_PARAM_utf8_string("group", "SM2", 3), OSSL_PARAM_octet_string("pub", point.data, point.len), OSSL_PARAM_END
    };
    EVP_PKEY_CTX *context = OWN(EVP_PKEY_CTX, EVP_PKEY_CTX_new_from_name(NULL, "SM2", NULL));
    EVP_PKEY *key = NULL;

    CHECK(EVP_PKEY_fromdata_init(context) > 0 && EVP_PKEY_fromdata(context, &key, EVP_PKEY_PUBLIC_KEY, params) > 0);
    context = OWN(EVP_PKEY_CTX, EVP_PKEY_CTX_new(OWN(EVP_PKEY, key), NULL));
    CHECK(EVP_PKEY_verify_init(context) > 0);
    return EVP_PKEY_verify(context, der.data, der.len, c->msg.data, c->msg.len) == 1;
}

static void ecdsa_verify(Case *c, const Curve *curve)
{
    verify(c, curve, ECDSA, ecdsa_holds);
}

static void gost_verify(Case *c, const Curve *curve)
{
    verify(c, curve, GOST, gost_holds);
}

static void sm2_verify(Case *c, const Curve *curve)
{
    verify(c, curve, SM2, sm2_holds);
}

static void eddsa_verify(Case *c, const Curve *curve)
{
    EVP_MD_CTX *context = OWN(EVP_MD_CTX, EVP_MD_CTX_new());

    take_claim(c, curve, EDDSA);
    CHECK(EVP_DigestVerifyInit(context, NULL, NULL, NULL, raw_public_key(curve, c->pub)) > 0);
    if (EVP_DigestVerify(context, c->sig.data, c->sig.len, c->msg.data, c->msg.len) != 1)
        c->status = ANY_FAILURE;
}

/* ---- What the libraries say ---- */

#define PUB c->pub.data, c->pub.len
#define MSG c->msg.data, c->msg.len

#define OUT uint8_t *
#define FIXED const uint8_t *
#define SIZED const uint8_t *, size_t

/* The name, the target that has its single call, and that call's parameter types and arguments. */
#define OPERATIONS(F) \
    F(compress, decoders, (OUT, SIZED), out, PUB) \
    F(decompress, decoders, (OUT, SIZED), out, PUB) \
    F(check_public_key, decoders, (SIZED), PUB) \
    F(public_key, decoders, (OUT, FIXED), out, c->priv.data) \
    F(ecdh, decoders, (OUT, FIXED, SIZED), out, c->priv.data, PUB) \
    F(mul, decoders, (OUT, SIZED, SIZED), out, MSG, PUB) \
    F(gost_vko, decoders, (OUT, FIXED, SIZED, SIZED), out, c->priv.data, PUB, MSG) \
    F(xdh, decoders, (OUT, FIXED, FIXED), out, c->priv.data, c->pub.data) \
    F(ecdsa_verify, verifiers, (FIXED, SIZED, SIZED), c->sig.data, PUB, MSG) \
    F(gost_verify, verifiers, (FIXED, SIZED, SIZED), c->sig.data, PUB, MSG) \
    F(sm2_verify, verifiers, (FIXED, SIZED, FIXED), c->sig.data, PUB, c->msg.data) \
    F(eddsa_verify, verifiers, (FIXED, FIXED, SIZED, eccgen_eddsa_form, SIZED), \
      c->sig.data, c->pub.data, MSG, ECCGEN_EDDSA_PURE, nullptr, 0)

#define CALLER(name, target, parameters, ...) \
    static int call_##name(void *function, [[maybe_unused]] uint8_t *out, const Case *c) \
    { return ((int (*) parameters)function)(__VA_ARGS__); }
OPERATIONS(CALLER)

static const struct Operation {
    const char *name, *target;
    void (*make)(Case *c, const Curve *curve);
    int (*call)(void *function, uint8_t *out, const Case *c);
} operations[] = {
#define ROW(name, target, ...) {#name, #target, name, call_##name},
    OPERATIONS(ROW)
};

/* One operation on one curve. */
static struct Subject {
    const Curve *curve;
    const struct Operation *operation;
    void *single[COUNT(backends)];
    eccgen_batch *batch[COUNT(backends)];
} subjects[MAX_CURVES * COUNT(operations)];
static unsigned subject_count;
static int in_batches;

/* NULL if there is no such library, or it lacks the function. */
static void *find(const Curve *curve, const char *backend, const char *operation, const char *suffix)
{
    char name[200];
    void *library;

    snprintf(name, sizeof name, "./%s-%s.so", curve->identifier, backend);
    if (access(name, F_OK) != 0)
        return NULL;
    if ((library = dlopen(name, RTLD_NOW)) == NULL)
        fail(dlerror());
    snprintf(name, sizeof name, "eccgen_%s_%s%s", curve->identifier, operation, suffix);
    return dlsym(library, name);
}

void start(void)
{
    const char *target = getenv("FUZZ_TARGET");

    CHECK(target != NULL && curve_count <= MAX_CURVES);
    in_batches = strcmp(target, "batches") == 0;
    for (const Curve *curve = curves; curve < curves + curve_count; curve++)
        for (const struct Operation *operation = operations; operation < operations + COUNT(operations); operation++) {
            struct Subject *subject = &subjects[subject_count];
            int is_wanted = 0;

            *subject = (struct Subject){.curve = curve, .operation = operation};
            for (size_t i = 0; i < COUNT(backends); i++) {
                const char *(*backend)(void) = find(curve, backends[i], "backend", "");

                CHECK(backend == NULL || strcmp(backend(), backends[i]) == 0);
                subject->single[i] = find(curve, backends[i], operation->name, "");
                subject->batch[i] = find(curve, backends[i], operation->name, "_batch");
                is_wanted |= in_batches ? subject->batch[i] != NULL
                                        : subject->single[i] != NULL && strcmp(target, operation->target) == 0;
            }
            subject_count += (unsigned)is_wanted;
        }
    CHECK(subject_count > 0);
}

static uint8_t *dirty_output(const Case *c)
{
    return memset(zeros(c->out.len).data, 0xa5, c->out.len);
}

/* Where OpenSSL gives no cause, the first one that a library gives holds for all later calls. */
static void check(Case *c, int status, const uint8_t *out)
{
    NOTE(c->priv), NOTE(c->pub), NOTE(c->msg), NOTE(c->sig), NOTE(c->out);
    if (c->status == ANY_FAILURE && status != ECCGEN_OK)
        c->status = status;
    CHECK(status == c->status);
    CHECK(c->out.len == 0 || memcmp(out, c->out.data, c->out.len) == 0);
}

static void check_single(const struct Subject *subject, size_t backend, Case *c)
{
    uint8_t *out = dirty_output(c);

    check(c, subject->operation->call(subject->single[backend], out, c), out);
}

static void check_batch(eccgen_batch *batch, Case *cases, size_t count)
{
    eccgen_item *items = (eccgen_item *)zeros(count * sizeof *items).data;
    int result, first_failure = ECCGEN_OK;

    for (size_t i = 0; i < count; i++) {
        const Case *c = &cases[i];

        items[i] = (eccgen_item){
            .out = dirty_output(c), .priv = c->priv.data, .pub = c->pub.data, .pub_len = c->pub.len,
            .msg = c->msg.data, .msg_len = c->msg.len, .sig = c->sig.data, .status = ANY_FAILURE - 1
        };
    }
    result = batch(items, count);
    for (size_t i = count; i-- > 0;) {
        check(&cases[i], items[i].status, items[i].out);
        first_failure = items[i].status != ECCGEN_OK ? items[i].status : first_failure;
    }
    CHECK(result == first_failure);
}

/* Mostly on the first back end. Only that has lanes: another's batch is a loop over its single calls. */
static void run_batch(const struct Subject *subject)
{
    Case cases[MAX_ITEMS] = {0};
    size_t count = choose(MAX_ITEMS + 1), backend = rarely() ? choose(COUNT(backends)) : 0;

    while (subject->batch[backend] == NULL)
        backend = (backend + 1) % COUNT(backends);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && choose(2) == 0) {
            cases[i] = cases[choose((unsigned)i)];
        } else {
            subject->operation->make(&cases[i], subject->curve);
            check_single(subject, backend, &cases[i]);
        }
        count_verdict(cases[i].status == ECCGEN_OK);
    }
    check_batch(subject->batch[backend], cases, count);
}

static void run_single(const struct Subject *subject)
{
    Case c = {0};

    subject->operation->make(&c, subject->curve);
    count_verdict(c.status == ECCGEN_OK);
    for (size_t backend = 0; backend < COUNT(backends); backend++)
        if (subject->single[backend] != NULL)
            check_single(subject, backend, &c);
}

void run(void)
{
    const struct Subject *subject = &subjects[choose(subject_count)];

    name_case(subject->curve->name, subject->operation->name);
    (in_batches ? run_batch : run_single)(subject);
}
