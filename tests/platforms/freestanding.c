/* P-256 and X25519 without a C library, for qemu-arm and qemu-riscv32. It reads a `request` from standard input
 * and writes a `response`. The only compiler helper that it defines records its operands. */

#include "eccgen_host.h"

struct request {
    uint8_t private_key[32], nonce[32], digest[32], peer_point[65], peer_u[32];
};

struct response {
    uint8_t public_key[65], ecdh_secret[32], signature[64], xdh_secret[32];
    uint8_t operand_hash[4];
};

#ifdef __riscv
enum { SYS_READ = 63, SYS_WRITE = 64, SYS_EXIT = 93 };
#define SYSCALL "ecall"
#define NUMBER_REGISTER "a7"
#define ARGUMENT_REGISTER(index) "a" #index
#else
enum { SYS_READ = 3, SYS_WRITE = 4, SYS_EXIT = 1 };
#define SYSCALL "svc 0"
#define NUMBER_REGISTER "r7"
#define ARGUMENT_REGISTER(index) "r" #index
#endif

static uint32_t operand_hash;

static void call_kernel(long number, long first, void *second, size_t third)
{
    register long number_register __asm__(NUMBER_REGISTER) = number;
    register long first_register __asm__(ARGUMENT_REGISTER(0)) = first;
    register void *second_register __asm__(ARGUMENT_REGISTER(1)) = second;
    register size_t third_register __asm__(ARGUMENT_REGISTER(2)) = third;

    __asm__ volatile(SYSCALL
                     : "+r"(first_register)
                     : "r"(number_register), "r"(second_register), "r"(third_register)
                     : "memory");
}

#ifdef __riscv
/* A compiler scales public array indices with this. */
uint32_t __mulsi3(uint32_t x, uint32_t y)
{
    uint32_t product = 0;

    operand_hash = (operand_hash << 5 | operand_hash >> 27) + (x ^ (y << 16 | y >> 16)) + 1;
    for (; y != 0; x <<= 1, y >>= 1)
        product += y & 1 ? x : 0;
    return product;
}
#endif

void *memset(void *data, int value, size_t len)
{
    while (len--)
        ((volatile uint8_t *)data)[len] = value;
    return data;
}

void *memcpy(void *destination, const void *source, size_t len)
{
    while (len--)
        ((volatile uint8_t *)destination)[len] = ((const uint8_t *)source)[len];
    return destination;
}

/* The calls in _start need neither a hash nor randomness. */
int eccgen_host_hash(int, uint8_t *, size_t, const eccgen_bytes *, size_t)
{
    return 0;
}

int eccgen_host_random(uint8_t *, size_t)
{
    return 0;
}

void eccgen_host_declassify(const void *, size_t) {}

void _start()
{
    static struct request in;
    static struct response out;

    call_kernel(SYS_READ, 0, &in, sizeof in);
    int status = eccgen_secp256r1_public_key(out.public_key, in.private_key)
        | eccgen_secp256r1_ecdh(out.ecdh_secret, in.private_key, in.peer_point, sizeof in.peer_point)
        | eccgen_secp256r1_ecdsa_sign_with_nonce(out.signature, in.private_key, in.digest, sizeof in.digest, in.nonce)
        | eccgen_curve25519_xdh(out.xdh_secret, in.private_key, in.peer_u);
    memcpy(out.operand_hash, &operand_hash, sizeof operand_hash);
    call_kernel(SYS_WRITE, 1, &out, sizeof out);
    call_kernel(SYS_EXIT, status, nullptr, 0);
}
