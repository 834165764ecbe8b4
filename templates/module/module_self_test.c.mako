/* ${notice} */

/* The known-answer test that precedes a curve's first use. It detects a miscompiled module. Its keys are public. */

#include "module.h"

#define MAX_OUTPUT_BYTES (MAX_PUBLIC_BYTES + 2 * MAX_PRIVATE_BYTES)
#define WRONG_ANSWER (ECCGEN_HOST_FAILURE + 1000) /* Distinct from every result of the generated code. */

enum { UNTESTED, PASSED, FAILED };

static const EddsaVariant pure = {ECCGEN_EDDSA_PURE, NULL, 0};

static int compare_output(int result, const uint8_t *actual, const uint8_t *expected, size_t len)
{
    return result == ECCGEN_OK && memcmp(actual, expected, len) != 0 ? WRONG_ANSWER : result;
}

static int test_keygen(const Curve *curve, const KnownAnswer *known, uint8_t *out)
{
    return compare_output(curve->public_key(out, known->priv), out, known->pub, curve->public_bytes);
}

static int test_derive(const Curve *curve, const KnownAnswer *known, uint8_t *out)
{
    int result = curve->derive(out, known->priv, known->peer, curve->public_bytes);

    return compare_output(result, out, known->shared, curve->field_bytes);
}

static int test_sign(const Curve *curve, const KnownAnswer *known, uint8_t *out)
{
    SigningKey key;
    int result;

    if (curve->family != FAMILY_EDDSA)
        result = curve->sign_with_nonce(out, known->priv, known->message, KNOWN_MESSAGE_BYTES, known->nonce);
    else if ((result = curve->expand(&key, out, known->priv)) == ECCGEN_OK)
        result = curve->eddsa_sign(out, &key, known->message, KNOWN_MESSAGE_BYTES, &pure);
    return compare_output(result, out, known->signature, 2 * curve->private_bytes);
}

static int verify_message(const Curve *curve, const KnownAnswer *known, const uint8_t *message)
{
    if (curve->family == FAMILY_EDDSA)
        return curve->eddsa_verify(known->signature, known->pub, message, KNOWN_MESSAGE_BYTES, &pure);
    return curve->verify(known->signature, known->pub, curve->public_bytes, message, KNOWN_MESSAGE_BYTES);
}

/* The signature must verify for its message, and not for another. */
static int test_verify(const Curve *curve, const KnownAnswer *known)
{
    uint8_t other[KNOWN_MESSAGE_BYTES];
    int result = verify_message(curve, known, known->message);

    if (result != ECCGEN_OK)
        return result;
    memcpy(other, known->message, sizeof other);
    other[0] ^= 0x80;
    result = verify_message(curve, known, other);
    return result == ECCGEN_BAD_SIGNATURE ? ECCGEN_OK : result == ECCGEN_OK ? WRONG_ANSWER : result;
}

/* Returns the curve's new state. Not inlined, so that later calls do not carry its stack frame. */
__attribute__((noinline)) static int run_self_test(const Curve *curve)
{
    const KnownAnswer *known = &curve->known_answer;
    uint8_t out[MAX_OUTPUT_BYTES];

    for (Operation operation = KEYGEN; operation < OPERATION_COUNT; operation++) {
        int result = curve->needs[operation] == NEVER ? ECCGEN_OK
            : operation == KEYGEN ? test_keygen(curve, known, out)
            : operation == DERIVE ? test_derive(curve, known, out)
            : operation == SIGN ? test_sign(curve, known, out) : test_verify(curve, known);

        if (result == ECCGEN_HOST_FAILURE)
            return UNTESTED;
        if (result != ECCGEN_OK) {
            trace_failure(curve, operation);
            return FAILED;
        }
    }
    return PASSED;
}

/* Threads that race each run the test, so there is no lock to hold across a fork or an ASYNC pause. The states are
 * bits, and one FAILED overrides any PASSED. */
int pass_self_test(const Curve *curve)
{
    static int states[CURVE_COUNT];
    int *slot = &states[curve - curves], state = __atomic_load_n(slot, __ATOMIC_RELAXED);

    if (state == UNTESTED)
        state = __atomic_or_fetch(slot, run_self_test(curve), __ATOMIC_RELAXED);
    return state == PASSED;
}
