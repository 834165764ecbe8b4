/* Compares the products and 64-bit sums for 32-bit words in eccgen_wide.h with the compiler's.
 * Prints the first wrong one. */

#include <inttypes.h>
#include <stdio.h>

#include "eccgen_word.h"

static_assert(ECCGEN_WORD_BITS == 32 && !HAVE_WIDE_PRODUCT);

int main()
{
    constexpr int edge_count = 11;
    constexpr int operand_count = 300;
    word operands[operand_count] = {
        0, 1, 0x7fff, 0x8000, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0x8000ffff, 0xffff0000, 0xffffffff,
    };

    for (int i = edge_count; i < operand_count; i++)
        operands[i] = (operands[i - 1] + 2) * 0x9e3779b9;
    for (int i = 0; i < operand_count * operand_count; i++) {
        word x = operands[i % operand_count], y = operands[i / operand_count];

        if (mul(x, y) != (wide)((int64_t)(int32_t)x * (int32_t)y) || mul_low(x, y) != x * y) {
            printf("wrong product of %#" PRIx32 " and %#" PRIx32 "\n", x, y);
            return 1;
        }
        uint64_t a = (uint64_t)x << 32 | y, b = (uint64_t)y << 32 | x;
        if (add64(a, b) != a + b || sub64(a, b) != a - b) {
            printf("wrong sum or difference of %#" PRIx64 " and %#" PRIx64 "\n", a, b);
            return 1;
        }
    }
}
