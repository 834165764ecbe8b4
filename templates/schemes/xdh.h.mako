<%namespace name="exports" file="exports.mako"/>\
/* ${notice} */

/* Diffie-Hellman on the u coordinate of the Montgomery curve (RFC 7748). */

/* Writes u = x/z, given the inverse of z, or 0 at infinity. Whether it is 0 is public: the caller fails on it. */
static int xdh_write(uint8_t out[FIELD_BYTES], const fe *x, const fe *inverse)
{
    fe u;

    fe_mul(&u, x, inverse);
    fe_to_little(out, &u);
    return declassify(fe_is_zero(&u)) ? ECCGEN_BAD_POINT : ECCGEN_OK;
}

static int xdh_encode(uint8_t out[FIELD_BYTES], const fe *x, const fe *z)
{
    fe inverse;

    fe_invert(&inverse, z);
    return xdh_write(out, x, &inverse);
}

/* The fixed-base table of the Edwards model is several times faster than a ladder. */
OUTLINE int xdh_public_key(uint8_t *pub, const uint8_t *priv)
{
    uint8_t scalar[FIELD_BYTES];
    fe x, z;
    pt point;

    clamp(scalar, priv);
    mul_base_clamped(&point, scalar);
    pt_map_to_montgomery(&x, &z, &point.Y, &point.Z);
    return xdh_encode(pub, &x, &z);
}

${exports.export("xdh_public_key")}

OUTLINE int xdh_keypair(uint8_t *pub, uint8_t *priv)
{
    return seeded_keypair(xdh_public_key, pub, priv, FIELD_BYTES);
}

${exports.export("xdh_keypair")}

static void xdh_read(num *k, fe *u, const uint8_t *priv, const uint8_t *peer)
{
    uint8_t scalar[FIELD_BYTES];

    clamp(scalar, priv);
    num_from_bytes(k, scalar, FIELD_BYTES);
    fe_from_little(u, peer);
}

OUTLINE int xdh(uint8_t *shared, const uint8_t *priv, const uint8_t *peer)
{
    ladder pair;
    num k;
    fe u;

    xdh_read(&k, &u, priv, peer);
    pair.X2 = fe_one;
    pair.Z2 = fe_zero;
    pair.X3 = u;
    pair.Z3 = fe_one;
    group_run_ladder(&pair, &k, &u);
    return xdh_encode(shared, &pair.X2, &pair.Z2);
}

${exports.export("xdh")}
