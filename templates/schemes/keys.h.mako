<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

/* Key pairs, point encodings and ECDH. */

% if profile.draws_secrets:
/* Reducing this many random bytes modulo q leaves a bias below 2^-64. */
#define UNIFORM_BYTES ${plan.nonce_bytes}

/* Drawing a key or a nonce fails with a chance of about 3/q, and is then tried again. */
#define MAX_ATTEMPTS 255
% endif

OUTLINE int public_key(uint8_t *pub, const uint8_t *priv)
{
    sc d;
    pt point;

    if (!sc_decode(&d, priv))
        return ECCGEN_BAD_KEY;
    group_mul_base(&point, &d);
    pt_encode(pub, &point);
    return ECCGEN_OK;
}

${exports.export("public_key")}

% if profile.draws_secrets:
/* priv = a random number below q. Returns 0 if the host fails. */
static int draw_key(uint8_t priv[SCALAR_BYTES])
{
    uint8_t random[UNIFORM_BYTES];
    sc d;

    if (!eccgen_host_random(random, sizeof random))
        return 0;
    sc_reduce(&d, random, sizeof random, 0);
    sc_to_bytes(priv, &d);
    return 1;
}

OUTLINE int keypair(uint8_t *pub, uint8_t *priv)
{
    int attempt;

    for (attempt = 0; attempt < MAX_ATTEMPTS && draw_key(priv); attempt++)
        if (public_key(pub, priv) == ECCGEN_OK)
            return ECCGEN_OK;
    memset(priv, 0, SCALAR_BYTES);
    return ECCGEN_HOST_FAILURE;
}

${exports.export("keypair")}
% endif

${exports.define_public("check_public_key")}
{
    pt point;

    return group_decode_key_vartime(&point, pub, pub_len) ? ECCGEN_OK : ECCGEN_BAD_POINT;
}

static int recode_vartime(uint8_t *out, size_t out_len, const uint8_t *point, size_t point_len)
{
    fe x, y;

    if (!wire_decode_vartime(&x, &y, point, point_len)) {
        memset(out, 0, out_len);
        return ECCGEN_BAD_POINT;
    }
    out[0] = out_len == POINT_BYTES ? 4 : fe_is_odd(&y) ? 3 : 2;
    fe_to_bytes(out + 1, &x);
    if (out_len == POINT_BYTES)
        fe_to_bytes(out + 1 + FIELD_BYTES, &y);
    return ECCGEN_OK;
}

${exports.define_public("compress")}
{
    return recode_vartime(out, 1 + FIELD_BYTES, point, point_len);
}

${exports.define_public("decompress")}
{
    return recode_vartime(out, POINT_BYTES, point, point_len);
}

/* The point then has order q, and the scalar is in 1..q-1, so their product is finite. */
static int ecdh_read(num *scalar, pt *point, const uint8_t *priv, const uint8_t *peer, size_t peer_len)
{
    sc d;

    if (!sc_decode(&d, priv))
        return ECCGEN_BAD_KEY;
    num_from_bytes(scalar, priv, SCALAR_BYTES);
    return group_decode_peer_vartime(point, peer, peer_len) ? ECCGEN_OK : ECCGEN_BAD_POINT;
}

OUTLINE int ecdh(uint8_t *x, const uint8_t *priv, const uint8_t *peer, size_t peer_len)
{
    num scalar;
    pt point;
    int status = ecdh_read(&scalar, &point, priv, peer, peer_len);

    if (status == ECCGEN_OK) {
        group_mul(&point, &scalar, ORDER_BITS, &point);
        wire_from_pt(&point, &point);
        wire_encode_x(x, &point);
    }
    return status;
}

${exports.export("ecdh")}
