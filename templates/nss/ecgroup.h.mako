/* ${notice} */

/* The functions of an ECGroup, for the curve of the file that includes this one. Infinity is (0, 0). */

#include "mplogic.h"

static PRBool
is_in_range(const mp_int *a)
{
    return MP_SIGN(a) == MP_ZPOS && mpl_significant_bits(a) <= 8 * CURVE_BYTES;
}

static mp_err
write_point(uint8_t out[CURVE_POINT_BYTES], const mp_int *x, const mp_int *y)
{
    mp_err res;

    if (!is_in_range(x) || !is_in_range(y)) {
        return MP_RANGE;
    }
    out[0] = mp_cmp_z(x) == 0 && mp_cmp_z(y) == 0 ? 0 : EC_POINT_FORM_UNCOMPRESSED;
    MP_CHECKOK(mp_to_fixlen_octets(x, out + 1, CURVE_BYTES));
    MP_CHECKOK(mp_to_fixlen_octets(y, out + 1 + CURVE_BYTES, CURVE_BYTES));
CLEANUP:
    return res;
}

/* (rx, ry) = [k1]G + [k2](px, py), where either term may be NULL. With both, it takes variable time.
 * The callers in ecl_mult.c have reduced the scalars. */
static mp_err
ecgroup_points_mul(const mp_int *k1, const mp_int *k2, const mp_int *px, const mp_int *py, mp_int *rx, mp_int *ry,
                   const ECGroup *group)
{
    uint8_t k_base[CURVE_BYTES], k[CURVE_BYTES], point[CURVE_POINT_BYTES];
    PRBool has_point = k2 && px && py;
    mp_err res = MP_OKAY;
    int status;

    if (k1) {
        MP_CHECKOK(mp_to_fixlen_octets(k1, k_base, CURVE_BYTES));
    }
    if (has_point) {
        MP_CHECKOK(mp_to_fixlen_octets(k2, k, CURVE_BYTES));
        MP_CHECKOK(write_point(point, px, py));
        status = k1 ? CORE(mul_two_vartime)(point, k_base, k, sizeof k, point, sizeof point)
                    : CORE(mul)(point, k, sizeof k, point, sizeof point);
    } else {
        /* Key generation counts on this to refuse a key of 0. */
        status = k1 ? CORE(public_key)(point, k_base) : ECCGEN_BAD_ARGUMENT;
    }
    MP_CHECKOK(status == ECCGEN_OK ? MP_OKAY : MP_RANGE);
    MP_CHECKOK(mp_read_unsigned_octets(rx, point + 1, CURVE_BYTES));
    MP_CHECKOK(mp_read_unsigned_octets(ry, point + 1 + CURVE_BYTES, CURVE_BYTES));
CLEANUP:
    eccgen_wipe(k_base, sizeof k_base);
    eccgen_wipe(k, sizeof k);
    eccgen_wipe(point, sizeof point);
    eccgen_wipe_registers();
    return res;
}

static mp_err
ecgroup_base_point_mul(const mp_int *k, mp_int *rx, mp_int *ry, const ECGroup *group)
{
    return ecgroup_points_mul(k, NULL, NULL, NULL, rx, ry, group);
}

static mp_err
ecgroup_point_mul(const mp_int *k, const mp_int *px, const mp_int *py, mp_int *rx, mp_int *ry,
                  const ECGroup *group)
{
    return ecgroup_points_mul(NULL, k, px, py, rx, ry, group);
}

/* The cofactor is 1, so a point of the curve needs no multiplication by the order. */
static mp_err
ecgroup_validate_point(const mp_int *px, const mp_int *py, const ECGroup *group)
{
    uint8_t point[CURVE_POINT_BYTES];

    if (write_point(point, px, py) != MP_OKAY) {
        return MP_NO;
    }
    return CORE(check_public_key)(point, sizeof point) == ECCGEN_OK ? MP_YES : MP_NO;
}

mp_err
CURVE_GROUP_SETTER(ECGroup *group, ECCurveName name)
{
    if (name == CURVE_NAME) {
        group->base_point_mul = ecgroup_base_point_mul;
        group->point_mul = ecgroup_point_mul;
        group->points_mul = ecgroup_points_mul;
        group->validate_point = ecgroup_validate_point;
    }
    return MP_OKAY;
}
