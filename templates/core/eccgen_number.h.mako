/* ${notice} */

/* Plain integers of NUM_BITS bits: to and from bytes, comparison, and digits. Lengths and positions are public. */

#define NUM_WORDS ((NUM_BITS + ECCGEN_WORD_BITS - 1) / ECCGEN_WORD_BITS)
#define WORD_BYTES (ECCGEN_WORD_BITS / 8)

typedef struct {
    word v[NUM_WORDS];
} num;

/* n / divisor, for n * divisor < 2^16. Where a CPU cannot divide, the operator would need a compiler's helper. */
#define divide_by_constant(n, divisor) ((size_t)(mul_low((word)(n), 0x10000 / (divisor) + 1) >> 16))

INLINE word word_from_bytes(const uint8_t *in)
{
    word value = (word)in[0] << 24 | (word)in[1] << 16 | (word)in[2] << 8 | in[3];

#if ECCGEN_WORD_BITS == 64
    value = value << 32 | (word)in[4] << 24 | (word)in[5] << 16 | (word)in[6] << 8 | in[7];
#endif
    return value;
}

INLINE void word_to_bytes(uint8_t *out, word value)
{
#if ECCGEN_WORD_BITS == 64
% for shift in range(56, 24, -8):
    *out++ = (uint8_t)(value >> ${shift});
% endfor
#endif
% for shift in range(24, 0, -8):
    *out++ = (uint8_t)(value >> ${shift});
% endfor
    *out = (uint8_t)value;
}

/* Word `index` of a big-endian number, counted from the least significant. */
INLINE word word_at(const uint8_t *in, size_t len, size_t index)
{
    size_t skipped = index * WORD_BYTES, i;
    word value = 0;

    if (skipped + WORD_BYTES <= len)
        return word_from_bytes(in + len - skipped - WORD_BYTES);
    for (i = 0; i + skipped < len; i++)
        value = value << 8 | in[i];
    return value;
}

/* r = `count` bits of a big-endian number, from bit `first` up. */
STATIC void num_from_bits(num *r, const uint8_t *in, size_t len, size_t first, size_t count)
{
    size_t index = first / ECCGEN_WORD_BITS, shift = first % ECCGEN_WORD_BITS, i;

    for (i = 0; i < NUM_WORDS; i++) {
        word value = 0;

        if (count > 0) {
            value = word_at(in, len, index + i) >> shift;
            if (shift > 0)
                value |= word_at(in, len, index + i + 1) << (ECCGEN_WORD_BITS - shift);
        }
        r->v[i] = count < ECCGEN_WORD_BITS ? low(value, count) : value;
        count -= count < ECCGEN_WORD_BITS ? count : ECCGEN_WORD_BITS;
    }
}

INLINE void num_from_bytes(num *r, const uint8_t *in, size_t len)
{
    num_from_bits(r, in, len, 0, 8 * len);
}

INLINE void num_to_bytes(uint8_t *out, size_t len, const num *a)
{
    size_t whole = len / WORD_BYTES, rest = len % WORD_BYTES, i;

    for (i = 0; i < rest; i++)
        out[i] = (uint8_t)(a->v[whole] >> (8 * (rest - 1 - i)));
    for (i = 0; i < whole; i++)
        word_to_bytes(out + len - (i + 1) * WORD_BYTES, a->v[i]);
}

STATIC word num_is_zero(const num *a)
{
    word any = 0;
    size_t i;

    for (i = 0; i < NUM_WORDS; i++)
        any |= a->v[i];
    return mask_if_equal(any, 0);
}

STATIC word num_is_less(const num *a, const num *b)
{
    word borrow = 0;
    size_t i;

    for (i = 0; i < NUM_WORDS; i++) {
        word x = a->v[i], y = b->v[i];

        borrow = ((~x & y) | (~(x ^ y) & (x - y - borrow))) >> (ECCGEN_WORD_BITS - 1);
    }
    return mask_of_bit(borrow);
}

/* `count` bits of a, from bit `first` up, for a count of at most 8. Bits past the end are 0. */
INLINE word num_digit(const num *a, size_t first, size_t count)
{
    size_t index = first / ECCGEN_WORD_BITS, shift = first % ECCGEN_WORD_BITS;
    word digit = index < NUM_WORDS ? a->v[index] >> shift : 0;

    if (shift + count > ECCGEN_WORD_BITS && index + 1 < NUM_WORDS)
        digit |= a->v[index + 1] << (ECCGEN_WORD_BITS - shift);
    return low(digit, count);
}

/* Booth's recoding: a is the sum of digit(i) 2^(width i), with |digit(i)| <= 2^(width - 1).
 * Returns |digit(i)|, and sets is_negative to 1 or 0. */
INLINE word num_signed_digit(word *is_negative, const num *a, size_t i, size_t width)
{
    word bits = i > 0 ? num_digit(a, width * i - 1, width + 1) : num_digit(a, 0, width) << 1;

    *is_negative = bits >> width;
    return (low(bits ^ mask_of_bit(*is_negative), width + 1) + 1) >> 1;
}

/* The non-adjacent form: a is the sum of digits[i] 2^i, and each digit is 0, or odd and below 2^(width - 1) in
 * size. Returns how many digits there are up to the last that is not 0. */
STATIC size_t num_naf_vartime(signed char digits[NUM_BITS + 1], const num *a, size_t width)
{
    size_t i = 0, length = 0;
    word carry = 0;

    memset(digits, 0, NUM_BITS + 1);
    while (i <= NUM_BITS) {
        word digit = num_digit(a, i, width) + carry;

        if (digit & 1) {
            carry = digit >> (width - 1);
            digits[i] = (signed char)((int)digit - (int)(carry << width));
            length = i + 1;
            i += width;
        } else {
            i++;
        }
    }
    return length;
}
