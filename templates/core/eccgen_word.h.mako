<%! from eccgen.codegen.text import comment %>\
/* ${notice} */

/* Machine words, and the few things that constant-time code does with them.
 *
 * All arithmetic is unsigned, so that it wraps; a limb that may be negative is held in two's complement.
 * A mask is a word of all ones for true, and 0 for false. */

#ifndef ECCGEN_WORD_H
#define ECCGEN_WORD_H

#include <string.h>

#include "eccgen_host.h"
#include "eccgen_product.h"
#include "eccgen_wipe.h"

/* Without a 128-bit product, and a type or an intrinsic for it, 32-bit limbs are the faster ones. */
#ifndef ECCGEN_WORD_BITS
#if ECCGEN_PRODUCT_BITS == 128 && (defined(__SIZEOF_INT128__) || defined(_M_X64))
#define ECCGEN_WORD_BITS 64
#else
#define ECCGEN_WORD_BITS 32
#endif
#endif

#if ECCGEN_WORD_BITS == 64
typedef uint64_t word;
typedef int64_t signed_word;
#elif ECCGEN_WORD_BITS == 32
typedef uint32_t word;
typedef int32_t signed_word;
#else
#error "ECCGEN_WORD_BITS must be 32 or 64"
#endif

#ifdef __GNUC__
#define MAYBE_UNUSED __attribute__((unused))
#define INLINE static __inline__ __attribute__((always_inline, unused))
#elif defined(_MSC_VER)
#define MAYBE_UNUSED
#define INLINE static __forceinline
#else
#define MAYBE_UNUSED
#define INLINE static
#endif
#define OUTLINE ECCGEN_NOINLINE
#define STATIC static MAYBE_UNUSED

#if defined(__GNUC__) && !defined(ECCGEN_NO_ASM)
#define HAVE_ASM 1
#else
#define HAVE_ASM 0
#endif

/* On Windows, gcc spills vectors to a stack that it has not aligned (its bug 54412). */
#if (defined(_WIN32) || defined(__CYGWIN__)) && !defined(__clang__) && !defined(ECCGEN_PORTABLE)
#define ECCGEN_PORTABLE
#endif

/* MemorySanitizer cannot see what assembly writes. */
#if defined(__has_feature) && !defined(ECCGEN_PORTABLE)
#if __has_feature(memory_sanitizer)
#define ECCGEN_PORTABLE
#endif
#endif

#if HAVE_ASM && defined(__x86_64__) && ECCGEN_WORD_BITS == 64 && !defined(ECCGEN_PORTABLE)
#define HAVE_X86_64 1
#else
#define HAVE_X86_64 0
#endif

% for backend in cpu_backends:
${comment(backend.build_rule.remark)}
#if !defined(ECCGEN_PORTABLE) && !defined(${backend.disabling_macro}) && ${"\\"}
    ${backend.build_rule.condition}
#define ${backend.macro} 1
#else
#define ${backend.macro} 0
#endif

% endfor
#define low(x, bits) ((x) & (((word)1 << (bits)) - 1))
#define sar(x, bits) ((word)((signed_word)(x) >> (bits)))

/* C leaves these to the compiler. */
typedef char signed_shifts_keep_the_sign[sar((word)-4, 1) == (word)-2 ? 1 : -1];
typedef char words_are_not_promoted[sizeof(word) >= sizeof(int) ? 1 : -1];

/* x, with its history hidden from the compiler, which could otherwise turn a mask into a branch. */
INLINE word barrier(word x)
{
#if HAVE_ASM
    __asm__("" : "+r"(x));
    return x;
#else
    volatile word hidden = x;
    return hidden;
#endif
}

INLINE word mask_of_bit(word bit)
{
    return barrier(0 - barrier(bit));
}

#include "eccgen_wide.h"

INLINE word mask_if_equal(word x, word y)
{
    word difference = x ^ y;

    return mask_of_bit((~difference & (difference - 1)) >> (ECCGEN_WORD_BITS - 1));
}

/* Makes a mask public, so that the caller may branch on it. Each caller says why that is harmless. */
INLINE int declassify(word mask)
{
    eccgen_host_declassify(&mask, sizeof mask);
    return mask != 0;
}

INLINE eccgen_bytes bytes_at(const uint8_t *data, size_t len)
{
    eccgen_bytes part;

    part.data = data;
    part.len = len;
    return part;
}

#endif
