/* Numbers, points and signatures at the edges of what is valid. */

#include "fuzz.h"

Curve curves[] = {
#include "curves.inc"
};
const size_t curve_count = COUNT(curves);

void load_curves(void)
{
    for (Curve *curve = curves; curve < curves + curve_count; curve++) {
        BIGNUM *a = NULL, *b = NULL, *x = NULL, *y = NULL;
        BIGNUM **numbers[] = {&curve->p, &a, &b, &x, &y, &curve->q, &curve->h, &curve->s, &curve->t};

        for (size_t i = 0; i < COUNT(numbers); i++)
            BN_hex2bn(numbers[i], curve->numbers[i]);
        curve->field_bytes = (size_t)BN_num_bytes(curve->p);
        curve->scalar_bytes = (size_t)BN_num_bytes(curve->q);
        if ((curve->group = EC_GROUP_new_by_curve_name(OBJ_sn2nid(curve->name))) == NULL) {
            EC_POINT *base = EC_POINT_new(curve->group = EC_GROUP_new_curve_GFp(curve->p, a, b, scratch));

            CHECK(EC_POINT_set_affine_coordinates(curve->group, base, x, y, scratch));
            CHECK(EC_GROUP_set_generator(curve->group, base, curve->q, curve->h));
            EC_POINT_free(base);
        }
        BN_free(a), BN_free(b), BN_free(x), BN_free(y);
    }
    ERR_clear_error();
}

/* ---- Numbers ---- */

static BIGNUM *zero(void)
{
    return own(BN_new(), (void (*)(void *))BN_free);
}

BIGNUM *from_bytes(Bytes bytes)
{
    return BN_bin2bn(bytes.data, (int)bytes.len, zero());
}

Bytes to_bytes(const BIGNUM *number, size_t len)
{
    BIGNUM *modulus = zero(), *rest = zero();
    Bytes bytes = zeros(len);

    BN_set_bit(modulus, 8 * (int)len);
    BN_nnmod(rest, number, modulus, scratch);
    BN_bn2binpad(rest, bytes.data, (int)len);
    return bytes;
}

static BIGNUM *plus(const BIGNUM *a, const BIGNUM *b)
{
    BIGNUM *sum = zero();

    BN_add(sum, a, b);
    return sum;
}

BIGNUM *minus(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus)
{
    BIGNUM *difference = zero();

    BN_mod_sub(difference, a, b, modulus, scratch);
    return difference;
}

BIGNUM *times(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus)
{
    BIGNUM *product = zero();

    BN_mod_mul(product, a, b, modulus, scratch);
    return product;
}

BIGNUM *over(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus)
{
    BIGNUM *inverse = BN_mod_inverse(zero(), b, modulus, scratch);

    return inverse == NULL ? zero() : times(a, inverse, modulus);
}

static BIGNUM *reduced(const BIGNUM *number, const BIGNUM *modulus)
{
    return minus(number, zero(), modulus);
}

/* Rarely not the least number of its class. */
static const BIGNUM *unreduced(const BIGNUM *number, const BIGNUM *modulus)
{
    return rarely() ? plus(number, modulus) : number;
}

int is_scalar(const Curve *curve, const BIGNUM *number)
{
    return !BN_is_zero(number) && BN_cmp(number, curve->q) < 0;
}

BIGNUM *any_number(const Curve *curve)
{
    BIGNUM *number = zero();

    switch (choose(16)) {
    case 8: case 9: break;
    case 10: case 11: BN_copy(number, curve->q); break;
    case 12: BN_copy(number, curve->p); break;
    case 13: BN_rshift1(number, curve->q); break;
    case 14: BN_set_bit(number, (int)choose(8 * (unsigned)curve->field_bytes + 1)); break;
    case 15: BN_mul_word(BN_copy(number, curve->q), choose(9)); break;
    default: return reduced(from_bytes(any_bytes(curve->scalar_bytes)), curve->q);
    }
    (choose(2) ? BN_add_word : BN_sub_word)(number, choose(choose(4) ? 3 : 256));
    return number;
}

/* ---- Points ---- */

EC_POINT *combination(const Curve *curve, const BIGNUM *base, const BIGNUM *k, const EC_POINT *point)
{
    EC_POINT *sum = OWN(EC_POINT, EC_POINT_new(curve->group));

    /* With two terms OpenSSL avoids its ladder, which fails on points of small order. */
    CHECK(EC_POINT_mul(curve->group, sum, base != NULL ? base : zero(), point, k, scratch));
    return sum;
}

BIGNUM *x_of(const Curve *curve, const EC_POINT *point)
{
    BIGNUM *x = zero();

    EC_POINT_get_affine_coordinates(curve->group, point, x, NULL, scratch);
    return x;
}

static BIGNUM *y_of(const Curve *curve, const EC_POINT *point)
{
    BIGNUM *y = zero();

    EC_POINT_get_affine_coordinates(curve->group, point, NULL, y, scratch);
    return y;
}

Bytes encoding_of(const Curve *curve, const EC_POINT *point, point_conversion_form_t form)
{
    uint8_t room[256];

    return copy_of(room, EC_POINT_point2oct(curve->group, point, form, room, sizeof room, scratch));
}

EC_POINT *decoded(const Curve *curve, Bytes encoding)
{
    EC_POINT *point = OWN(EC_POINT, EC_POINT_new(curve->group));

    return EC_POINT_oct2point(curve->group, point, encoding.data, encoding.len, scratch)
        && encoding.data[0] != 0 && encoding.data[0] < POINT_CONVERSION_HYBRID ? point : NULL;
}

/* Of any order, with an x at or just after a chosen one. */
static EC_POINT *any_lift(const Curve *curve)
{
    EC_POINT *point = OWN(EC_POINT, EC_POINT_new(curve->group));
    BIGNUM *x = reduced(any_number(curve), curve->p);
    int parity = (int)choose(2);

    while (!EC_POINT_set_compressed_coordinates(curve->group, point, x, parity, scratch))
        BN_add_word(x, 1);
    return point;
}

/* [k]G, and at times a point of small order on top. */
static EC_POINT *near_multiple(const Curve *curve, const BIGNUM *k)
{
    if (BN_is_one(curve->h) || choose(4) != 3)
        return combination(curve, k, NULL, NULL);
    return combination(curve, k, curve->q, any_lift(curve));
}

EC_POINT *any_point(const Curve *curve)
{
    return choose(3) == 2 ? any_lift(curve) : near_multiple(curve, rarely() ? zero() : any_number(curve));
}

Bytes any_encoding(const Curve *curve, const EC_POINT *point)
{
    Bytes bytes = encoding_of(curve, point, rarely() ? POINT_CONVERSION_HYBRID : choose(2) ? 2 : 4);
    size_t len = curve->field_bytes;

    for (uint8_t *coordinate = bytes.data + 1; coordinate < bytes.data + bytes.len; coordinate += len)
        memcpy(coordinate, to_bytes(unreduced(from_bytes((Bytes){coordinate, len}), curve->p), len).data, len);
    return edited(rarely() ? zeros(bytes.len) : bytes);
}

Bytes any_xdh_peer(const Curve *curve)
{
    EC_POINT *point = choose(3) == 2 ? combination(curve, NULL, curve->q, any_lift(curve)) : any_point(curve);
    BIGNUM *u = choose(2) ? any_number(curve) : minus(x_of(curve, point), curve->t, curve->p);

    return edited_at_same_length(reversed(to_bytes(unreduced(u, curve->p), curve->raw_bytes)));
}

/* ---- Signatures ---- */

static Bytes any_edwards_encoding(const Curve *curve, const EC_POINT *point)
{
    BIGNUM *shifted = minus(x_of(curve, point), curve->t, curve->p);
    BIGNUM *u = over(shifted, y_of(curve, point), curve->p);
    const BIGNUM *v = EC_POINT_is_at_infinity(curve->group, point)
        ? BN_value_one() : over(minus(shifted, curve->s, curve->p), plus(shifted, curve->s), curve->p);
    Bytes bytes = to_bytes(unreduced(v, curve->p), curve->raw_bytes);

    bytes.data[0] ^= (uint8_t)((BN_is_odd(u) ^ rarely()) << 7);
    return edited_at_same_length(reversed(bytes));
}

/* The challenge covers the encodings as edited, so one that still stands for its point gives a true equation. */
static Claim any_eddsa_claim(const Curve *curve)
{
    BIGNUM *a = choose(4) == 3 ? zero() : any_number(curve), *r = choose(4) == 3 ? zero() : any_number(curve), *s;
    Bytes pub = any_edwards_encoding(curve, near_multiple(curve, a));
    Bytes commitment = any_edwards_encoding(curve, near_multiple(curve, r));
    Bytes msg = any_bytes(choose(200)), hashed = joined(joined(commitment, pub), msg), k = zeros(2 * curve->raw_bytes);
    EVP_MD_CTX *hash = OWN(EVP_MD_CTX, EVP_MD_CTX_new());

    if (curve->raw_bytes == 32)
        CHECK(EVP_Digest(hashed.data, hashed.len, k.data, NULL, EVP_sha512(), NULL));
    else
        CHECK(EVP_DigestInit(hash, EVP_shake256()) && EVP_DigestUpdate(hash, "SigEd448\0\0", 10)
              && EVP_DigestUpdate(hash, hashed.data, hashed.len) && EVP_DigestFinalXOF(hash, k.data, k.len));
    s = rarely() ? any_number(curve) : reduced(plus(r, times(from_bytes(reversed(k)), a, curve->q)), curve->q);
    k = edited_at_same_length(reversed(to_bytes(unreduced(s, curve->q), curve->raw_bytes)));
    return (Claim){pub, joined(commitment, k), edited(msg)};
}

/* One of the digests that the scheme reads as e. */
static Bytes any_digest(const Curve *curve, Scheme scheme, const BIGNUM *e)
{
    size_t len = curve->scalar_bytes;
    BIGNUM *shifted = zero();

    e = unreduced(e, curve->q);
    if (scheme == SM2)
        return edited_at_same_length(to_bytes(e, 32));
    if (scheme == GOST && rarely() && BN_mul(shifted, curve->q, from_bytes(any_bytes(choose(80))), scratch))
        e = plus(e, shifted);
    if (scheme == GOST)
        return edited(reversed(to_bytes(e, (size_t)BN_num_bytes(e) + choose(3))));
    if ((size_t)BN_num_bytes(e) < len && choose(2))
        return edited(to_bytes(e, (size_t)BN_num_bytes(e)));
    BN_lshift(shifted, e, 8 * (int)len - BN_num_bits(curve->q));
    return edited(joined(to_bytes(shifted, len), any_bytes(choose(2) * choose(80))));
}

/* Each scheme checks x([u1]G + [u2]pub). The input picks either that sum's terms, or else its result with s and e,
 * which gives an x above q, or an r and s so small that adding q leaves them in their bytes. */
Claim any_claim(const Curve *curve, Scheme scheme)
{
    const BIGNUM *q = curve->q;
    BIGNUM *x, *r, *s, *e, *u1, *u2;
    EC_POINT *pub;
    Claim claim;

    if (scheme == EDDSA)
        return any_eddsa_claim(curve);
    pub = any_point(curve);
    if (choose(2)) {
        u1 = reduced(any_number(curve), q);
        u2 = reduced(any_number(curve), q);
        x = x_of(curve, combination(curve, u1, u2, pub));
        x = reduced(BN_is_zero(x) ? any_number(curve) : x, q);
        r = scheme == SM2 ? minus(u2, u1, q) : x;
        e = scheme == SM2 ? minus(r, x, q) : over(scheme == GOST ? minus(q, r, q) : times(u1, r, q), u2, q);
        s = scheme == SM2 ? u1 : scheme == GOST ? times(u1, e, q) : over(r, u2, q);
    } else {
        s = reduced(any_number(curve), q);
        e = reduced(any_number(curve), q);
        x = x_of(curve, pub);
        r = reduced(scheme == SM2 ? plus(x, e) : x, q);
        if (scheme == GOST && BN_is_zero(e))
            BN_one(e);
        u1 = scheme == SM2 ? s : scheme == GOST ? over(s, e, q) : over(e, s, q);
        u2 = scheme == SM2 ? plus(r, s) : scheme == GOST ? over(minus(q, r, q), e, q) : over(r, s, q);
        pub = combination(curve, over(minus(q, u1, q), u2, q), over(BN_value_one(), u2, q), pub);
        if (scheme == GOST && BN_is_one(e) && choose(2))
            BN_zero(e);
    }
    claim.pub = any_encoding(curve, pub);
    claim.sig = to_bytes(unreduced(rarely() ? any_number(curve) : r, q), curve->scalar_bytes);
    claim.sig = joined(claim.sig, to_bytes(unreduced(rarely() ? minus(q, s, q) : s, q), curve->scalar_bytes));
    claim.sig = edited_at_same_length(claim.sig);
    claim.msg = any_digest(curve, scheme, e);
    return claim;
}

Bytes der_of(Bytes rs)
{
    ECDSA_SIG *signature = OWN(ECDSA_SIG, ECDSA_SIG_new());
    int half = (int)rs.len / 2;
    uint8_t room[256], *cursor = room;

    ECDSA_SIG_set0(signature, BN_bin2bn(rs.data, half, NULL), BN_bin2bn(rs.data + half, half, NULL));
    return copy_of(room, (size_t)i2d_ECDSA_SIG(signature, &cursor));
}
