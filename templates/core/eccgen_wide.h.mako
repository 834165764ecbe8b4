<%!
    from string import ascii_lowercase

    from eccgen.codegen.scalar import LONGEST_SUM
%>\
/* ${notice} */

/* Double words, for eccgen_word.h. They wrap as words do.
 *
 *     widen(x), mul(x, y)                    a signed word, and the product of two
 *     sum2(x, y), sum3(x, y, z), minus(x)    sums and negation
 *     wide_shr(x, bits), wide_sar(x, bits)   shifts, unsigned and signed, by a public number of bits
 *     narrow(x)                              the low word
 *     mul_low(x, y), shl(x, bits)            the low word of a product, and of one by 2^bits
 *
 * No product is wider than ECCGEN_PRODUCT_BITS allows, so that none becomes a call to a compiler's helper. */

#ifndef ECCGEN_WIDE_H
#define ECCGEN_WIDE_H

#if ECCGEN_PRODUCT_BITS < ECCGEN_WORD_BITS && ECCGEN_WORD_BITS == 64
#error "ECCGEN_WORD_BITS=64 needs a CPU with a widening multiply; use 32, which is the default here"
#endif

#define HAVE_WIDE_PRODUCT (ECCGEN_PRODUCT_BITS >= 2 * ECCGEN_WORD_BITS)
#define HALF_BITS (ECCGEN_WORD_BITS / 2)

#if ECCGEN_PRODUCT_BITS > 0

#define mul_low(x, y) ((word)(x) * (y))
#define shl(x, bits) ((word)(x) << (bits))

#if HAVE_WIDE_PRODUCT
#define hide_half(x) (x)
#else
#define hide_half(x) barrier(x) /* Or a compiler could recognise the wide product, and call its helper. */
#endif

/* The high word of the signed product, from four products of half words.
 * The high halves are signed and the low ones are not, so neither middle sum leaves the signed range. */
INLINE word mul_high(word x, word y)
{
    word x0 = hide_half(low(x, HALF_BITS)), x1 = hide_half(sar(x, HALF_BITS));
    word y0 = hide_half(low(y, HALF_BITS)), y1 = hide_half(sar(y, HALF_BITS));
    word first = x1 * y0 + (x0 * y0 >> HALF_BITS), second = x0 * y1 + low(first, HALF_BITS);

    return x1 * y1 + sar(first, HALF_BITS) + sar(second, HALF_BITS);
}

#endif

/* The carry out of sum = x + y, from the top bits, since a comparison could become a branch. */
#define carry_of(x, y, sum) ((((x) & (y)) | (((x) | (y)) & ~(sum))) >> (ECCGEN_WORD_BITS - 1))

/* For a CPU with no carry flag, a compiler may add 64-bit integers with a branch. gcc does so for Xtensa. */
#if ECCGEN_WORD_BITS == 32 && (ECCGEN_PRODUCT_BITS == 0 || defined(__XTENSA__))
#define HAVE_CARRY 0

OUTLINE uint64_t add64(uint64_t x, uint64_t y)
{
    word x0 = (word)x, y0 = (word)y, lo = barrier(x0 + y0);

    return (uint64_t)((word)(x >> 32) + (word)(y >> 32) + carry_of(x0, y0, lo)) << 32 | lo;
}

#define sub64(x, y) (~add64(~(uint64_t)(x), y))
#else
#define HAVE_CARRY 1
#define add64(x, y) ((x) + (y))
#define sub64(x, y) ((x) - (y))
#endif

#if ECCGEN_WORD_BITS == 32 || (HAVE_WIDE_PRODUCT && defined(__SIZEOF_INT128__) && !defined(ECCGEN_NO_INT128))

#if ECCGEN_WORD_BITS == 32
typedef uint64_t wide;
typedef int64_t signed_wide;
#else
__extension__ typedef unsigned __int128 wide;
__extension__ typedef __int128 signed_wide;
#endif

#if HAVE_CARRY
#define sum2(x, y) ((x) + (y))
#define minus(x) (0 - (x))
#else
#define sum2(x, y) add64(x, y)
#define minus(x) sub64(0, x)
#endif
#define wide_shr(x, bits) ((x) >> (bits))
#define wide_sar(x, bits) ((wide)((signed_wide)(x) >> (bits)))
#define narrow(x) ((word)(x))

#if HAVE_WIDE_PRODUCT

#define widen(x) ((wide)(signed_wide)(signed_word)(x))
#define mul(x, y) ((wide)((signed_wide)(signed_word)(x) * (signed_word)(y)))

#else

/* The barrier keeps a sum such as widen(x) + widen(x) + widen(x) from becoming a product. */
#define widen(x) ((wide)(signed_wide)(signed_word)barrier(x))

#if ECCGEN_PRODUCT_BITS > 0

OUTLINE wide mul(word x, word y)
{
    return (wide)mul_high(x, y) << 32 | mul_low(x, y);
}

#else

/* Shift and add for the unsigned product, then a correction for the signs. Each step halves hi + addend
 * without computing a carry, which some CPUs could only do with a branch. */
OUTLINE wide mul(word x, word y)
{
    word lo = 0, hi = 0;
    int i;

    for (i = 0; i < 32; i++) {
        word addend = x & mask_of_bit(y >> i & 1), halved = (hi & addend) + ((hi ^ addend) >> 1);

        lo = lo >> 1 | (hi ^ addend) << 31;
        hi = halved;
    }
    hi -= (x & mask_of_bit(y >> 31)) + (y & mask_of_bit(x >> 31));
    return (wide)hi << 32 | lo;
}

#define mul_low(x, y) narrow(mul(x, y))
#define shl(x, bits) (barrier(x) << (bits)) /* Or x + shl(x, 3) could become a product by 9. */

#endif
#endif

#else

#if defined(_MSC_VER) && defined(_M_X64)
#include <intrin.h>
#define HAVE_INTRINSICS 1
#else
#define HAVE_INTRINSICS 0
#endif

typedef struct {
    word lo, hi;
} wide;

INLINE wide wide_of(word lo, word hi)
{
    wide r;

    r.lo = lo;
    r.hi = hi;
    return r;
}

INLINE wide widen(word x)
{
    return wide_of(x, sar(x, 63));
}

INLINE wide mul(word x, word y)
{
#if HAVE_INTRINSICS
    __int64 hi, lo = _mul128((__int64)x, (__int64)y, &hi);

    return wide_of((word)lo, (word)hi);
#else
    return wide_of(mul_low(x, y), mul_high(x, y));
#endif
}

INLINE wide sum2(wide x, wide y)
{
#if HAVE_INTRINSICS
    unsigned __int64 lo, hi;

    _addcarry_u64(_addcarry_u64(0, x.lo, y.lo, &lo), x.hi, y.hi, &hi);
    return wide_of(lo, hi);
#else
    word lo = x.lo + y.lo;

    return wide_of(lo, x.hi + y.hi + carry_of(x.lo, y.lo, lo));
#endif
}

INLINE wide minus(wide x)
{
    word lo = 0 - x.lo;

    return wide_of(lo, 0 - x.hi - ((x.lo | lo) >> 63));
}

/* The low word of x >> (bits mod 64). Two shifts, because one by 64 is undefined. */
INLINE word wide_window(wide x, int bits)
{
    return x.lo >> (bits & 63) | x.hi << 1 << (~bits & 63);
}

INLINE wide wide_shr(wide x, int bits)
{
    word hi = x.hi >> (bits & 63);

    return bits < 64 ? wide_of(wide_window(x, bits), hi) : wide_of(hi, 0);
}

INLINE wide wide_sar(wide x, int bits)
{
    word hi = sar(x.hi, bits & 63);

    return bits < 64 ? wide_of(wide_window(x, bits), hi) : widen(hi);
}

INLINE word narrow(wide x)
{
    return x.lo;
}

#endif

% for n in range(3, LONGEST_SUM + 1):
<% *first, last = ascii_lowercase[:n] %>\
#define sum${n}(${", ".join(first)}, ${last}) sum2(sum${n - 1}(${", ".join(first)}), ${last})
% endfor

#endif
