/* Prints a register that this build's target lacks, before and after the wipe. libcrypto uses it on the same CPU. */

#include <stdio.h>

#include "eccgen_registers.h"

#ifdef __arm__
#define WITH_EXTENSION __attribute__((noinline, target("fpu=neon")))
#define WRITE_REGISTER "vmov d20, %0, %0"
#define READ_REGISTER "vmov.32 %0, d20[0]"
#else
#define WITH_EXTENSION __attribute__((noinline, target("arch=z13")))
#define WRITE_REGISTER "vlvgf %%v20, %0, 0"
#define READ_REGISTER "vlgvf %0, %%v20, 0"
#endif

WITH_EXTENSION static void write_register(unsigned long value)
{
    __asm__ volatile(WRITE_REGISTER : : "r"(value));
}

WITH_EXTENSION static unsigned long read_register(void)
{
    unsigned long value;

    __asm__ volatile(READ_REGISTER : "=r"(value));
    return value;
}

int main(void)
{
    unsigned long before;

    write_register(0x5a5a5a5a);
    before = read_register();
    eccgen_wipe_registers();
    printf("%lx %lx\n", before, read_register());
}
