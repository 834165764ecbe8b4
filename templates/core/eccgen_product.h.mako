/* ${notice} */

/* ECCGEN_PRODUCT_BITS: the widest product that the CPU computes in an instruction or two.
 *
 *     128   64 x 64 -> 128 bits
 *      64   32 x 32 -> 64 bits
 *      32   32 x 32 -> 32 bits
 *       0   no multiplier
 *
 * For a wider product a compiler calls a helper, such as __aeabi_lmul or __mulsi3, which may branch on its
 * operands. eccgen_wide.h therefore builds wider products itself. A CPU that is not listed gets 0, which is
 * slow and is safe everywhere. */

#ifndef ECCGEN_PRODUCT_H
#define ECCGEN_PRODUCT_H

#include <stdint.h>

#if SIZE_MAX < 0xffffffff
#error "eccgen needs a 32-bit or 64-bit CPU: a narrower one passes secret words to the compiler's helpers"
#endif

#ifndef ECCGEN_PRODUCT_BITS

#if defined(__x86_64__) || defined(_M_X64) || defined(__aarch64__) || defined(_M_ARM64)
#define ECCGEN_PRODUCT_BITS 128
#elif defined(__powerpc64__) || defined(__s390x__) || defined(__loongarch64)
#define ECCGEN_PRODUCT_BITS 128
#elif defined(__i386__) || defined(_M_IX86) || defined(_M_ARM) || defined(__powerpc__) || defined(__s390__)
#define ECCGEN_PRODUCT_BITS 64
#elif defined(__sparc_v8__) || defined(__sparc_v9__) || defined(__sparcv9) || defined(__wasm__)
#define ECCGEN_PRODUCT_BITS 64

/* Thumb-1 has no UMULL or SMULL. Those of Cortex-M3 finish early on small operands. */
#elif defined(__arm__)
#if (defined(__thumb__) && !defined(__thumb2__)) || defined(__ARM_ARCH_7M__)
#define ECCGEN_PRODUCT_BITS 32
#else
#define ECCGEN_PRODUCT_BITS 64
#endif

#elif defined(__mips__)
#if defined(__mips16)
#define ECCGEN_PRODUCT_BITS 32
#elif defined(__mips64) && !defined(_MIPS_ARCH_R5900)
#define ECCGEN_PRODUCT_BITS 128
#else
#define ECCGEN_PRODUCT_BITS 64
#endif

#elif defined(__riscv_mul) || defined(__riscv_zmmul)
#define ECCGEN_PRODUCT_BITS (2 * __riscv_xlen)

#else
#define ECCGEN_PRODUCT_BITS 0
#endif

#endif

#if ECCGEN_PRODUCT_BITS != 0 && ECCGEN_PRODUCT_BITS != 32 && ECCGEN_PRODUCT_BITS != 64 && ECCGEN_PRODUCT_BITS != 128
#error "ECCGEN_PRODUCT_BITS must be 0, 32, 64 or 128"
#endif

#endif
