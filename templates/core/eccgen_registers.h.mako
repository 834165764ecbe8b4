<%!
    from eccgen.codegen.text import wrap
    from eccgen.targets.registers import OTHER_CPUS, X86_BASE, X86_EXTENSIONS
%>\
<%def name="statement(bank)">\
    __asm__ __volatile__(
% for line in bank.lines:
        "${line}\n"
% endfor
${wrap(": : : " + ", ".join(f'"{name}"' for name in bank.clobbers) + ");", " " * 8, " " * 14)}
</%def>\
<%def name="clear(bank)">\
% if bank.condition:
#if ${bank.condition}
% endif
${statement(bank)}\
% if bank.condition:
#endif
% endif
</%def>\
/* ${notice} */

/* eccgen_wipe_registers() zeroes each register that a callee need not preserve. */

#ifndef ECCGEN_REGISTERS_H
#define ECCGEN_REGISTERS_H

#include "eccgen_host.h"

#ifdef __GNUC__
#define ECCGEN_NOINLINE static __attribute__((noinline, unused))
#elif defined(_MSC_VER)
#define ECCGEN_NOINLINE static __declspec(noinline)
#else
#define ECCGEN_NOINLINE static
#endif

#if (defined(__GNUC__) || defined(__clang__)) && !defined(ECCGEN_NO_ASM)
#define ECCGEN_WIPES_IN_ASSEMBLY 1
#else
#define ECCGEN_WIPES_IN_ASSEMBLY 0
#endif

/* Only the compiler knows whether AArch64's x18 is reserved. On x86-64 it can stand in for the assembly. */
#if defined(__has_attribute) && (defined(__aarch64__) || (defined(__x86_64__) && !ECCGEN_WIPES_IN_ASSEMBLY))
#if __has_attribute(zero_call_used_regs)
#define ECCGEN_ZERO_ON_RETURN __attribute__((zero_call_used_regs("all")))
#define ECCGEN_COMPILER_WIPES
#endif
#endif
#ifndef ECCGEN_ZERO_ON_RETURN
#define ECCGEN_ZERO_ON_RETURN
#endif

#if (defined(__x86_64__) || defined(__i386__)) && ${"\\"}
    (defined(ECCGEN_COMPILER_WIPES) || (ECCGEN_WIPES_IN_ASSEMBLY && (defined(__clang__) || __GNUC__ >= 6)))

% for extension, banks in X86_EXTENSIONS.items():
ECCGEN_NOINLINE ECCGEN_ZERO_ON_RETURN __attribute__((target("${extension}"))) void eccgen_wipe_${extension}_registers(void)
{
#if ECCGEN_WIPES_IN_ASSEMBLY
% for bank in banks:
${clear(bank)}\
% endfor
#else
    volatile int side_effect = 0;

    (void)side_effect;
#endif
}

% endfor
/* The back ends and the C library's memcpy pick their registers by the CPU, whatever the compiler's flags. A
 * portable, freestanding build has neither, and may have no runtime to ask. Nor has MSVC's linker. */
#if (__STDC_HOSTED__ || (defined(__x86_64__) && !defined(ECCGEN_PORTABLE))) && !defined(_MSC_VER)
#define ECCGEN_CPU_SUPPORTS __builtin_cpu_supports
#else
#define ECCGEN_CPU_SUPPORTS(extension) 0
#endif

ECCGEN_NOINLINE ECCGEN_ZERO_ON_RETURN void eccgen_wipe_registers(void)
{
% for extension in X86_EXTENSIONS:
#ifndef __${extension.upper()}__
    if (ECCGEN_CPU_SUPPORTS("${extension}"))
#endif
        eccgen_wipe_${extension}_registers();
% endfor
#if ECCGEN_WIPES_IN_ASSEMBLY
% for bank in X86_BASE:
${clear(bank)}\
% endfor
#endif
}

% for cpu in OTHER_CPUS:
<% extension = cpu.extension %>\
#elif ECCGEN_WIPES_IN_ASSEMBLY && ${cpu.condition}

% if extension:
/* Where the CPU has these registers, libc and libcrypto use them even if this build does not. */
#if ${extension.bank.condition}
#define ECCGEN_HAS_EXTENSION 1
#define ECCGEN_EXTENSION_TARGET
#elif defined(__linux__) && __STDC_HOSTED__
#include <sys/auxv.h>
#define ECCGEN_HAS_EXTENSION (getauxval(AT_HWCAP) >> ${extension.hwcap_bit} & 1)
% if extension.clang_target == extension.gcc_target:
#define ECCGEN_EXTENSION_TARGET __attribute__((target("${extension.gcc_target}")))
% else:
#ifdef __clang__
#define ECCGEN_EXTENSION_TARGET __attribute__((target("${extension.clang_target}")))
#else
#define ECCGEN_EXTENSION_TARGET __attribute__((target("${extension.gcc_target}")))
#endif
% endif
#endif

#ifdef ECCGEN_HAS_EXTENSION
ECCGEN_NOINLINE ECCGEN_EXTENSION_TARGET void eccgen_wipe_extension_registers(void)
{
${statement(extension.bank)}\
}
#endif

% endif
ECCGEN_NOINLINE ECCGEN_ZERO_ON_RETURN void eccgen_wipe_registers(void)
{
% if extension:
#ifdef ECCGEN_HAS_EXTENSION
    if (ECCGEN_HAS_EXTENSION)
        eccgen_wipe_extension_registers();
#endif
% endif
% for bank in cpu.banks:
${clear(bank)}\
% endfor
}

% endfor
#else

/* Without assembly, 32 zeros are loaded before any is stored. The compiler needs all of its registers for them.
 * The sum keeps it from holding a double in a general register. */
#define ECCGEN_EACH_OF_8(step, n) step(n##0) step(n##1) step(n##2) step(n##3) step(n##4) step(n##5) step(n##6) step(n##7)
#define ECCGEN_EACH_OF_32(step) ${"\\"}
    ECCGEN_EACH_OF_8(step, a) ECCGEN_EACH_OF_8(step, b) ECCGEN_EACH_OF_8(step, c) ECCGEN_EACH_OF_8(step, d)
#define ECCGEN_LOAD(name) , name = zero
#define ECCGEN_STORE(name) zero = name + name;
#define ECCGEN_FILL_REGISTERS(type) ${"\\"}
    do { ${"\\"}
        volatile type zero = 0; ${"\\"}
        register type first = zero ECCGEN_EACH_OF_32(ECCGEN_LOAD); ${"\\"}
        ECCGEN_STORE(first) ECCGEN_EACH_OF_32(ECCGEN_STORE) ${"\\"}
    } while (0)

ECCGEN_NOINLINE ECCGEN_ZERO_ON_RETURN void eccgen_wipe_registers(void)
{
#if __STDC_HOSTED__ || defined(_MSC_VER)
    ECCGEN_FILL_REGISTERS(double);
#endif
    ECCGEN_FILL_REGISTERS(size_t);
}

#endif

#endif
