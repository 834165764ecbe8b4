<%! from eccgen.backends import BACKENDS %>\
/* ${notice} */

#define _GNU_SOURCE

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "module.h"

static int trace_file = -1;

/* A set-user-ID program takes no orders from its caller's environment. */
static const char *setting(const char *name)
{
#ifdef __linux__
    return secure_getenv(name);
#else
    return issetugid() ? NULL : getenv(name);
#endif
}

static Rank rank_of(const char *backend)
{
    static const char *const names[] = {"", ${", ".join(f'"{name}"' for name in reversed(BACKENDS))}};
    Rank rank = FASTEST;

    while (rank > NEVER + 1 && strcmp(backend, names[rank]) != 0)
        rank--;
    return rank;
}

void choose_operations(void)
{
    const char *force = setting("ECCGEN_FORCE");
    int forced = force != NULL && strcmp(force, "1") == 0;

    for (Curve *curve = curves; curve < curves + CURVE_COUNT; curve++) {
        Rank rank = forced ? FASTEST : rank_of(curve->backend());

        for (int operation = 0; operation < OPERATION_COUNT; operation++)
            curve->serves[operation] = curve->needs[operation] != NEVER && rank >= curve->needs[operation];
    }
}

int serves_anything(const Curve *curve)
{
    return curve->serves[KEYGEN] || curve->serves[DERIVE] || curve->serves[SIGN] || curve->serves[VERIFY];
}

/* One write for each line, so that threads and processes can share the file. */
static void trace(const char *event, const Curve *curve, Operation operation)
{
    static const char *const names[OPERATION_COUNT] = {"keygen", "derive", "sign", "verify"};
    const char *code = curve->serves[operation] ? curve->backend() : "openssl";
    char line[128];
    int len = snprintf(line, sizeof line, "%s %s %s %s\n", event, curve->name, names[operation], code);
    ssize_t ignored = write(trace_file, line, (size_t)len);

    (void)ignored;
}

void trace_plan(void)
{
    const char *path = setting("ECCGEN_TRACE");

    if (path == NULL || (trace_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) < 0)
        return;
    for (const Curve *curve = curves; curve < curves + CURVE_COUNT; curve++)
        for (Operation operation = KEYGEN; operation < OPERATION_COUNT; operation++)
            if (curve->needs[operation] != NEVER)
                trace("${kind}", curve, operation);
}

void trace_call(const Curve *curve, Operation operation)
{
    if (trace_file >= 0)
        trace("call", curve, operation);
}

void trace_failure(const Curve *curve, Operation operation)
{
    if (trace_file >= 0)
        trace("failure", curve, operation);
}

void wipe_secret(void *copy, size_t len)
{
    OPENSSL_cleanse(copy, len);
    eccgen_wipe_registers();
}

int is_private_key(const Curve *curve, const uint8_t *priv)
{
    unsigned borrow = 0, any = 0;

    for (size_t i = curve->private_bytes; i-- > 0;) {
        borrow = ((unsigned)priv[i] - curve->key_limit[i] - borrow) >> 8 & 1;
        any |= priv[i];
    }
    return (int)(borrow & (any + 255) >> 8);
}

ECDSA_SIG *signature_from_bytes(const Curve *curve, const uint8_t *rs)
{
    int len = (int)curve->private_bytes;
    BIGNUM *r = BN_bin2bn(rs, len, NULL), *s = BN_bin2bn(rs + len, len, NULL);
    ECDSA_SIG *signature = ECDSA_SIG_new();

    if (signature != NULL && ECDSA_SIG_set0(signature, r, s))
        return signature;
    ECDSA_SIG_free(signature);
    BN_free(r);
    BN_free(s);
    return NULL;
}

int signature_to_bytes(const Curve *curve, uint8_t *rs, const ECDSA_SIG *signature)
{
    int len = (int)curve->private_bytes;
    const BIGNUM *r = ECDSA_SIG_get0_r(signature), *s = ECDSA_SIG_get0_s(signature);

    return !BN_is_negative(r) && !BN_is_negative(s) && BN_bn2binpad(r, rs, len) == len
        && BN_bn2binpad(s, rs + len, len) == len;
}
