/* Linked into a module with --wrap. It tells memcheck what is secret there, and what has become public. */

#include <stdlib.h>
#include <string.h>
#include <valgrind/memcheck.h>

#include "module.h"

int __real_is_private_key(const Curve *curve, const uint8_t *priv);
ECDSA_SIG *__real_signature_from_bytes(const Curve *curve, const uint8_t *rs);

void __wrap_eccgen_host_declassify(const void *data, size_t len)
{
    VALGRIND_MAKE_MEM_DEFINED(data, len);
}

int __wrap_eccgen_host_random(uint8_t *out, size_t len)
{
    memset(out, 7, len);
    VALGRIND_MAKE_MEM_UNDEFINED(out, len);
    return 1;
}

int __wrap_is_private_key(const Curve *curve, const uint8_t *priv)
{
    int verdict = __real_is_private_key(curve, priv);

    if (getenv("PLANT_A_LEAK") == NULL)
        VALGRIND_MAKE_MEM_DEFINED(&verdict, sizeof verdict);
    return verdict;
}

ECDSA_SIG *__wrap_signature_from_bytes(const Curve *curve, const uint8_t *rs)
{
    VALGRIND_MAKE_MEM_DEFINED(rs, 2 * curve->private_bytes);
    return __real_signature_from_bytes(curve, rs);
}
