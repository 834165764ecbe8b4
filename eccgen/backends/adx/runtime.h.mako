/* ${notice} */

/* Full 64-bit limbs, for CPUs with MULX, ADX and AVX2. Only the functions marked here use those, so the rest of
 * the library runs on any x86-64 CPU, and no compiler flag is needed. */

#ifndef ECCGEN_ADX_H
#define ECCGEN_ADX_H

#define ADX_TARGET __attribute__((target("avx2")))
#define XINLINE INLINE ADX_TARGET
#define XOUTLINE OUTLINE ADX_TARGET
#define XSTATIC STATIC ADX_TARGET

/* A routine in assembly has every register. Flags such as -fprofile-generate add code to the start of any function,
 * even a naked one, so callers enter at a symbol of the assembly's own. The function that contains it never runs. */
#define ASSEMBLY __attribute__((visibility("hidden")))
#define SYMBOL(name) __asm__(SYMBOL_PREFIX #name)
#define CONTAINER(name) static __attribute__((noinline, used)) void name##_container(void)

/* Its frame, described so that debuggers and profilers can unwind through it. With -fexceptions, clang
 * defines this macro even where it opens no description. */
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && !(defined(__clang__) && defined(__EXCEPTIONS))
#define CFI(directive) ".cfi_" directive "\n"
#else
#define CFI(directive)
#endif

/* The text between these two is in Intel syntax, with or without -masm=intel. */
#define ENTRY(name) ${"\\"}
    ".intel_syntax noprefix\n.globl " SYMBOL_PREFIX #name "\n.hidden " SYMBOL_PREFIX #name "\n" ${"\\"}
    ".type " SYMBOL_PREFIX #name ", @function\n.p2align 4\n" SYMBOL_PREFIX #name ":\n" ${"\\"}
    CFI("remember_state") CFI("def_cfa rsp, 8") CFI("restore rbp") CFI("restore rbx")
#define END(name) CFI("restore_state") ".size " SYMBOL_PREFIX #name ", . - " SYMBOL_PREFIX #name "\n{.att_syntax|}" :

#define PUSH(r) "push " #r "\n" CFI("adjust_cfa_offset 8") CFI("rel_offset " #r ", 0")
#define POP(r) "pop " #r "\n" CFI("adjust_cfa_offset -8") CFI("restore " #r)
#define OPEN_FRAME(bytes) "sub rsp, " #bytes "\n" CFI("adjust_cfa_offset " #bytes)
#define CLOSE_FRAME(bytes) "add rsp, " #bytes "\n" CFI("adjust_cfa_offset -" #bytes)

/* Its text goes to the assembler, so C's limit on the length of a string has no bearing on it. */
#pragma GCC diagnostic ignored "-Woverlength-strings"

/* Four limbs at any limb's address. Tables are scanned in these. */
typedef word quad __attribute__((vector_size(32), aligned(8), may_alias));

/* Keeps a mask from becoming a branch, and a sum from leaving its register. */
XINLINE quad quad_barrier(quad x)
{
    __asm__("" : "+x"(x));
    return x;
}

/* r = entry `index` of a table whose entries have from 4 to 36 words. Every entry is read, four words at a
 * time; the last four may overlap those before. */
XINLINE void xscan(word *r, const word *table, size_t size, size_t count, word index)
{
    enum { MOST = 9 };
    quad found[MOST] = {{0}}, zero = {0}, wanted = zero + index, position = zero;
    size_t i, j;

    for (i = 0; i < count; i++, table += size, position += 1) {
        quad mask = quad_barrier((quad)(position == wanted));

        _Pragma("GCC unroll 9")
        for (j = 0; j < size; j += 4)
            found[j / 4] |= *(const quad *)&table[j + 4 > size ? size - 4 : j] & mask;
    }
    _Pragma("GCC unroll 9")
    for (j = 0; j < size; j += 4)
        *(quad *)&r[j + 4 > size ? size - 4 : j] = quad_barrier(found[j / 4]);
}

/* A build that already assumes such a CPU does not ask. */
INLINE int cpu_has_adx(void)
{
#if defined(__ADX__) && defined(__BMI2__) && defined(__AVX2__)
    return 1;
#else
    return __builtin_cpu_supports("adx") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("avx2");
#endif
}

#endif
