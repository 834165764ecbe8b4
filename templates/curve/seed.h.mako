<%! from eccgen.plan.schemes import get_clamping_masks %>\
<% top_bit, low_mask = get_clamping_masks(curve) %>\
/* ${notice} */

/* Private keys that are any string of bytes, as in RFC 7748 and RFC 8032. */

#define CLAMPED_TOP_BIT ${f"{top_bit:#04x}"}

/* scalar = a little-endian secret, made as long as p and a multiple of the cofactor. It is big-endian. */
static void clamp(uint8_t scalar[FIELD_BYTES], const uint8_t secret[FIELD_BYTES])
{
    copy_reversed(scalar, secret, FIELD_BYTES);
    scalar[0] = (uint8_t)((scalar[0] & (CLAMPED_TOP_BIT - 1)) | CLAMPED_TOP_BIT);
    scalar[FIELD_BYTES - 1] &= ${f"{low_mask:#04x}"};
}

static void mul_base_clamped(pt *r, const uint8_t scalar[FIELD_BYTES])
{
    sc k;

    sc_reduce(&k, scalar, FIELD_BYTES, 0);
    group_mul_base(r, &k);
}

/* Draws a seed, and derives its public key. Both have len bytes. */
static int seeded_keypair(int (*derive)(uint8_t *pub, const uint8_t *seed), uint8_t *pub, uint8_t *seed, size_t len)
{
    if (eccgen_host_random(seed, len) && derive(pub, seed) == ECCGEN_OK)
        return ECCGEN_OK;
    memset(seed, 0, len);
    return ECCGEN_HOST_FAILURE;
}
