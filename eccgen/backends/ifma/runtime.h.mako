/* ${notice} */

/* Vectors of eight words, for AVX-512 IFMA. Only the functions marked here use it, so the rest of the library
 * runs on any x86-64 CPU, and no compiler flag is needed. */

#ifndef ECCGEN_IFMA_H
#define ECCGEN_IFMA_H

#include <immintrin.h>

#define VECTOR_TARGET __attribute__((target("avx512f,avx512dq,avx512ifma")))
#define VINLINE INLINE VECTOR_TARGET
#define VOUTLINE OUTLINE VECTOR_TARGET
#define VSTATIC STATIC VECTOR_TARGET

#define VLANES 8
#define VALL(x) {x, x, x, x, x, x, x, x}

typedef __m512i vword;
typedef __mmask8 vmask;

typedef struct { char first; vword second; } vword_alignment;
typedef char fpack_struct_is_not_supported[offsetof(vword_alignment, second) == sizeof(vword) ? 1 : -1];

#define vzero _mm512_setzero_si512
#define vadd _mm512_add_epi64
#define vsub _mm512_sub_epi64
#define vmul _mm512_mullo_epi64
#define vand _mm512_and_si512
#define vxor _mm512_xor_si512
#define vshl _mm512_slli_epi64
#define vshr _mm512_srli_epi64
#define vsar _mm512_srai_epi64
#define vmadlo _mm512_madd52lo_epu64
#define vmadhi _mm512_madd52hi_epu64
#define vbroadcast(x) _mm512_set1_epi64((int64_t)(x))
#define vmask_if_equal(x, y) _mm512_cmpeq_epi64_mask(x, vbroadcast(y))

/* A lane whose bit is set in `second` comes from y. A lane whose bit is clear in `kept` becomes 0. */
#define vblend(second, x, y) _mm512_mask_blend_epi64((vmask)(second), x, y)
#define vpermute1(kept, lanes, x) _mm512_maskz_permutexvar_epi64((vmask)(kept), lanes, x)
#define vpermute2(kept, lanes, x, y) _mm512_maskz_permutex2var_epi64((vmask)(kept), x, lanes, y)
#define vswap(kept, x) _mm512_castpd_si512(_mm512_maskz_permute_pd((vmask)(kept), _mm512_castsi512_pd(x), 0x55))

/* vblend for a secret mask. Left to itself, a compiler would load an operand under the mask. */
VINLINE vword vselect(vmask second, vword x, vword y)
{
    __asm__("vpblendmq {%2, %1, %0%{%3%}|%0%{%3%}, %1, %2}" : "=v"(x) : "v"(x), "v"(y), "Yk"(second));
    return x;
}

/* Computes a value into a register, here and now. This holds the compiler to the generator's schedule. */
#define VPIN(variable, value) do { variable = value; __asm__ __volatile__("" : "+v"(variable)); } while (0)

/* Constants that the compiler cannot see are read from memory as operands, and take no registers. */
INLINE const vword *vpointer_barrier(const vword *constants)
{
    __asm__ __volatile__("" : "+r"(constants));
    return constants;
}

/* Ends a stretch of vector code. Without it, and below -O2, the SSE instructions that follow would be slow. */
#define vleave _mm256_zeroupper

/* The compiler's runtime asks both the CPU and the operating system. */
INLINE int cpu_has_ifma(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")
           && __builtin_cpu_supports("avx512ifma");
}

#endif
