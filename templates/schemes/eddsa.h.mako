<%namespace name="exports" file="exports.mako"/>\
<%!
    from eccgen.plan.schemes import get_eddsa_instance
    from eccgen.schemes.eddsa import ENCODED
%>\
<% scheme = get_eddsa_instance(curve) %>\
/* ${notice} */

/* EdDSA (RFC 8032), with the verdicts of OpenSSL 3.0. The Edwards model is the scheme's own curve. */

#define EDDSA_BYTES ${ENCODED.get_length(curve)}
#define EDDSA_HASH ECCGEN_${scheme.hash}
#define EDDSA_LABEL "${scheme.label}"

typedef ${api}_eddsa_key eddsa_key;

/* Sets p's X and Y to its affine coordinates, once Z has been inverted. */
static void eddsa_scale(pt *p)
{
    fe_mul(&p->X, &p->X, &p->Z);
    fe_mul(&p->Y, &p->Y, &p->Z);
}

static void eddsa_normalize(pt *p)
{
    fe_invert(&p->Z, &p->Z);
    eddsa_scale(p);
}

/* y, with the parity of x in the top bit. p must be normalized. */
static void eddsa_encode(uint8_t out[EDDSA_BYTES], const pt *p)
{
    out[EDDSA_BYTES - 1] = 0;
    fe_to_little(out, &p->Y);
    out[EDDSA_BYTES - 1] |= (uint8_t)(0x80 & fe_is_odd(&p->X));
}

/* Whether `in` is the canonical encoding of a normalized point${", whose x is not 0" * scheme.is_cofactored}. */
static int eddsa_encodes_vartime(const uint8_t in[EDDSA_BYTES], const pt *p)
{
    uint8_t canonical[EDDSA_BYTES], difference = 0;
    size_t i;

    eddsa_encode(canonical, p);
    for (i = 0; i < EDDSA_BYTES; i++)
        difference |= canonical[i] ^ in[i];
    return difference == 0${" && !fe_is_zero(&p->X)" * scheme.is_cofactored};
}

/* Starts to decode a point: x^2 = X/Z, and T = X Z. The caller replaces T by its fe_root_power, and goes on below. */
static void eddsa_read_y(pt *r, const uint8_t in[EDDSA_BYTES])
{
    fe_from_little(&r->Y, in);
    fe_x_squared(&r->X, &r->Z, &r->Y);
    fe_mul(&r->T, &r->X, &r->Z);
}

% if scheme.is_cofactored:
/* Returns 0 unless the encoding is canonical, and that of a point whose x is not 0. */
% else:
/* Returns 0 if no point has this y, which is taken modulo p. Where x is 0, either sign will do. */
% endif
static int eddsa_recover_x_vartime(pt *r, const uint8_t in[EDDSA_BYTES])
{
    if (!fe_sqrt_ratio_vartime(&r->X, &r->X, &r->Z, &r->T))
        return 0;
    if ((fe_is_odd(&r->X) ^ in[EDDSA_BYTES - 1]) & 0x80)
        fe_neg(&r->X, &r->X);
    r->Z = fe_one;
    fe_mul(&r->T, &r->X, &r->Y);
    return ${"eddsa_encodes_vartime(in, r)" if scheme.is_cofactored else "1"};
}

/* What is hashed: the domain prefix, the context, a place for what varies, and the message or its hash. */
typedef struct {
    uint8_t domain[sizeof EDDSA_LABEL + 1], prehash[64];
    eccgen_bytes parts[4];
} eddsa_frame;

static int eddsa_frame_message(
    eddsa_frame *r, const uint8_t *msg, size_t msg_len, eccgen_eddsa_form form, const uint8_t *context,
    size_t context_len)
{
    if ((unsigned)form > ECCGEN_EDDSA_PH || context_len > 255)
        return ECCGEN_BAD_ARGUMENT;
% if not scheme.pure_has_prefix:
    if (form == (context_len > 0 ? ECCGEN_EDDSA_PURE : ECCGEN_EDDSA_CTX))
        return ECCGEN_BAD_ARGUMENT;
% endif
    memcpy(r->domain, EDDSA_LABEL, sizeof EDDSA_LABEL - 1);
    r->domain[sizeof r->domain - 2] = form == ECCGEN_EDDSA_PH;
    r->domain[sizeof r->domain - 1] = (uint8_t)context_len;
    r->parts[0] = bytes_at(r->domain, ${"" if scheme.pure_has_prefix else "form == ECCGEN_EDDSA_PURE ? 0 : "}sizeof r->domain);
    r->parts[1] = bytes_at(context, context_len);
    r->parts[3] = bytes_at(msg, msg_len);
    if (form == ECCGEN_EDDSA_PH) {
        if (!eccgen_host_hash(EDDSA_HASH, r->prehash, sizeof r->prehash, &r->parts[3], 1))
            return ECCGEN_HOST_FAILURE;
        r->parts[3] = bytes_at(r->prehash, sizeof r->prehash);
    }
    return ECCGEN_OK;
}

/* r = the hash of the frame around `middle`, modulo q. Returns 0 if the host fails. */
static int eddsa_hash(sc *r, eddsa_frame *frame, const uint8_t *middle, size_t len)
{
    uint8_t digest[2 * EDDSA_BYTES];

    frame->parts[2] = bytes_at(middle, len);
    if (!eccgen_host_hash(EDDSA_HASH, digest, sizeof digest, frame->parts, 4))
        return 0;
    sc_from_little(r, digest, sizeof digest);
    return 1;
}

static int eddsa_challenge(sc *k, eddsa_frame *frame, const uint8_t *commitment, const uint8_t *pub)
{
    uint8_t both[2 * EDDSA_BYTES];

    memcpy(both, commitment, EDDSA_BYTES);
    memcpy(both + EDDSA_BYTES, pub, EDDSA_BYTES);
    return eddsa_hash(k, frame, both, sizeof both);
}

/* Sets the secret members of a key. Returns 0 if the host fails. */
static int eddsa_hash_seed(eddsa_key *key, const uint8_t *seed)
{
    eccgen_bytes whole_seed = bytes_at(seed, EDDSA_BYTES);
    uint8_t digest[2 * EDDSA_BYTES];

    if (!eccgen_host_hash(EDDSA_HASH, digest, sizeof digest, &whole_seed, 1))
        return 0;
    clamp(key->scalar, digest);
    memcpy(key->prefix, digest + EDDSA_BYTES, EDDSA_BYTES);
    return 1;
}

OUTLINE int eddsa_expand(eddsa_key *key, const uint8_t *seed)
{
    pt point;

    if (!eddsa_hash_seed(key, seed))
        return ECCGEN_HOST_FAILURE;
    mul_base_clamped(&point, key->scalar);
    eddsa_normalize(&point);
    eddsa_encode(key->pub, &point);
    return ECCGEN_OK;
}

${exports.export("eddsa_expand")}

OUTLINE int eddsa_public_key(uint8_t *pub, const uint8_t *seed)
{
    eddsa_key key;
    int status = eddsa_expand(&key, seed);

    if (status == ECCGEN_OK)
        memcpy(pub, key.pub, EDDSA_BYTES);
    return status;
}

${exports.export("eddsa_public_key")}

OUTLINE int eddsa_keypair(uint8_t *pub, uint8_t *seed)
{
    return seeded_keypair(eddsa_public_key, pub, seed, EDDSA_BYTES);
}

${exports.export("eddsa_keypair")}

static int eddsa_nonce(sc *r, eddsa_frame *frame, const eddsa_key *key)
{
    /* This bit is set in every key, so it is public. It is clear in one that was wiped, or failed to expand. */
    if (declassify(mask_if_equal(key->scalar[0] & CLAMPED_TOP_BIT, 0)))
        return ECCGEN_BAD_KEY;
    return eddsa_hash(r, frame, key->prefix, EDDSA_BYTES) ? ECCGEN_OK : ECCGEN_HOST_FAILURE;
}

/* S = r + k a, given R = [r]B, normalized. Returns 0 if the host fails. Nothing is written before the end, since sig
 * may overlap the key or the message. */
static int eddsa_respond(uint8_t *sig, eddsa_frame *frame, const eddsa_key *key, const sc *r, const pt *point)
{
    uint8_t commitment[EDDSA_BYTES], response[SCALAR_BYTES];
    sc k, s;

    eddsa_encode(commitment, point);
    if (!eddsa_challenge(&k, frame, commitment, key->pub))
        return 0;
    sc_reduce(&s, key->scalar, FIELD_BYTES, 0);
    sc_mul(&s, &s, &k);
    sc_add(&s, &s, r);
    sc_to_bytes(response, &s);
    memcpy(sig, commitment, EDDSA_BYTES);
    sig[2 * EDDSA_BYTES - 1] = 0;
    copy_reversed(sig + EDDSA_BYTES, response, SCALAR_BYTES);
    return 1;
}

OUTLINE int eddsa_sign(
    uint8_t *sig, const eddsa_key *key, const uint8_t *msg, size_t msg_len, eccgen_eddsa_form form,
    const uint8_t *context, size_t context_len)
{
    eddsa_frame frame;
    sc r;
    pt point;
    int status = eddsa_frame_message(&frame, msg, msg_len, form, context, context_len);

    if (status != ECCGEN_OK || (status = eddsa_nonce(&r, &frame, key)) != ECCGEN_OK)
        return status;
    group_mul_base(&point, &r);
    eddsa_normalize(&point);
    return eddsa_respond(sig, &frame, key, &r, &point) ? ECCGEN_OK : ECCGEN_HOST_FAILURE;
}

${exports.export("eddsa_sign")}

/* S, which must be below q, and the challenge k, reduced modulo q. */
static int eddsa_read_scalars_vartime(sc *s, num *k, eddsa_frame *frame, const uint8_t *sig, const uint8_t *pub)
{
    uint8_t number[EDDSA_BYTES];
    num plain;
    sc challenge;

    copy_reversed(number, sig + EDDSA_BYTES, EDDSA_BYTES);
    num_from_bytes(&plain, number, EDDSA_BYTES);
    if (!num_is_less(&plain, &num_order))
        return ECCGEN_BAD_SIGNATURE;
    sc_from_num(s, &plain);
    if (!eddsa_challenge(&challenge, frame, sig, pub))
        return ECCGEN_HOST_FAILURE;
    sc_store(k, &challenge);
    return ECCGEN_OK;
}

% if scheme.is_cofactored:
/* Whether [4]R = [4]p, for a normalized p. Adding the point (1, 0) of order 4 takes (x, y) to (y, -x), so the
 * four candidates for R are encoded, which saves the square root that would decode it. */
static int eddsa_is_in_coset_vartime(const uint8_t commitment[EDDSA_BYTES], pt *p)
{
    fe minus_x;
    int turn;

    for (turn = 0; turn < 4; turn++) {
        if (eddsa_encodes_vartime(commitment, p))
            return 1;
        fe_neg(&minus_x, &p->X);
        p->X = p->Y;
        p->Y = minus_x;
    }
    return 0;
}

% endif
/* Compares R with the normalized [S]B - [k]A. */
static int eddsa_verdict_vartime(const uint8_t *sig, pt *p)
{
    return eddsa_${"is_in_coset" if scheme.is_cofactored else "encodes"}_vartime(sig, p) ? ECCGEN_OK : ECCGEN_BAD_SIGNATURE;
}

${exports.define_public("eddsa_verify")}
{
    eddsa_frame frame;
    num scalar;
    sc s;
    pt point;
    int status = eddsa_frame_message(&frame, msg, msg_len, form, context, context_len);

    if (status != ECCGEN_OK)
        return status;
    eddsa_read_y(&point, pub);
    fe_root_power(&point.T, &point.T);
    if (!eddsa_recover_x_vartime(&point, pub))
        return ECCGEN_BAD_POINT;
    if ((status = eddsa_read_scalars_vartime(&s, &scalar, &frame, sig, pub)) != ECCGEN_OK)
        return status;
    pt_negate(&point, &point);
    group_combine_vartime(&point, &s, &scalar, &point, 1);
    eddsa_normalize(&point);
    return eddsa_verdict_vartime(sig, &point);
}
