/* The AVX-512 intrinsics of the generated code, in GNU C for any CPU, after Intel's pseudocode for each.
 * They give the same results, and say nothing of timing or of the stack. */

typedef uint64_t __m512i __attribute__((vector_size(64), may_alias));
typedef uint8_t __mmask8;

/* Defines a function whose result has `value` in lane i. */
#define MODEL(name, parameters, value) \
    static __attribute__((noinline, unused)) __m512i name parameters \
    { \
        __m512i result; \
        for (int i = 0; i < 8; i++) \
            result[i] = (value); \
        return result; \
    }

#define MODEL_IS_SET(mask) ((mask) >> i & 1)
#define MODEL_LOW_52(x) ((x) & 0xfffffffffffff)
#define MODEL_PRODUCT(y, z) (__extension__(unsigned __int128) MODEL_LOW_52(y) * MODEL_LOW_52(z))

MODEL(_mm512_setzero_si512, (void), 0)
MODEL(_mm512_set1_epi64, (int64_t x), (uint64_t)x)
MODEL(_mm512_loadu_si512, (const uint64_t *address), address[i])
MODEL(_mm512_add_epi64, (__m512i x, __m512i y), x[i] + y[i])
MODEL(_mm512_sub_epi64, (__m512i x, __m512i y), x[i] - y[i])
MODEL(_mm512_mullo_epi64, (__m512i x, __m512i y), x[i] * y[i])
MODEL(_mm512_and_si512, (__m512i x, __m512i y), x[i] & y[i])
MODEL(_mm512_xor_si512, (__m512i x, __m512i y), x[i] ^ y[i])
MODEL(_mm512_slli_epi64, (__m512i x, unsigned count), count < 64 ? x[i] << count : 0)
MODEL(_mm512_srli_epi64, (__m512i x, unsigned count), count < 64 ? x[i] >> count : 0)
MODEL(_mm512_srai_epi64, (__m512i x, unsigned count), (uint64_t)((int64_t)x[i] >> (count < 64 ? count : 63)))
MODEL(_mm512_sllv_epi64, (__m512i x, __m512i count), count[i] < 64 ? x[i] << count[i] : 0)
MODEL(_mm512_srlv_epi64, (__m512i x, __m512i count), count[i] < 64 ? x[i] >> count[i] : 0)
MODEL(_mm512_madd52lo_epu64, (__m512i x, __m512i y, __m512i z), x[i] + MODEL_LOW_52((uint64_t)MODEL_PRODUCT(y[i], z[i])))
MODEL(_mm512_madd52hi_epu64, (__m512i x, __m512i y, __m512i z), x[i] + (uint64_t)(MODEL_PRODUCT(y[i], z[i]) >> 52))
MODEL(_mm512_mask_blend_epi64, (__mmask8 mask, __m512i x, __m512i y), MODEL_IS_SET(mask) ? y[i] : x[i])
MODEL(_mm512_maskz_permutexvar_epi64, (__mmask8 mask, __m512i index, __m512i x), MODEL_IS_SET(mask) ? x[index[i] & 7] : 0)
MODEL(_mm512_maskz_permutex2var_epi64, (__mmask8 mask, __m512i x, __m512i index, __m512i y),
      !MODEL_IS_SET(mask) ? 0 : index[i] & 8 ? y[index[i] & 7] : x[index[i] & 7])
MODEL(_mm512_maskz_permute_pd, (__mmask8 mask, __m512i x, int control),
      MODEL_IS_SET(mask) ? x[(i & ~1) + MODEL_IS_SET(control)] : 0)

static __attribute__((noinline, unused)) __mmask8 _mm512_cmpeq_epi64_mask(__m512i x, __m512i y)
{
    __mmask8 mask = 0;

    for (int i = 0; i < 8; i++)
        mask |= (x[i] == y[i]) << i;
    return mask;
}

#define _mm512_castpd_si512(x) (x)
#define _mm512_castsi512_pd(x) (x)
#define _mm256_zeroupper() ((void)0)
