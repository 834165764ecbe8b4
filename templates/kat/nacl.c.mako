/* ${notice} */

/* Known-answer tests for libeccgen_nacl. A box must equal libsodium's secretbox under the known shared secret. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sodium.h>

#include "eccgen_nacl.h"

<%include file="/kat/byte_string.h.mako"/>
enum { KEY_BYTES = 32, SIG_BYTES = 64, MAC_BYTES = 16, PADDING_BYTES = 32, MAX_MESSAGE_BYTES = ${max_message_bytes} };
enum { MAX_BATCH_COUNT = 77 }; /* The library takes 64 signatures at a time, and a CPU 8. */

static const struct scalarmult_vector {
    const char *comment;
    int is_valid;
    byte_string shared, sk, peer, pk;
} scalarmult_vectors[] = {
${"\n".join(rows["scalarmult"])}
};

static const struct sign_vector {
    const char *comment;
    int is_valid;
    byte_string sig, seed, pk, message;
} sign_vectors[] = {
${"\n".join(rows["sign"])}
};

static const struct verify_vector {
    const char *comment;
    int is_valid;
    byte_string unused, sig, pk, message;
} verify_vectors[] = {
${"\n".join(rows["verify"])}
};

/* Whether a call with this result succeeded and wrote `expected`, or failed, as is_valid demands. */
static int is_expected(int result, int is_valid, const unsigned char *output, const unsigned char *expected, size_t len)
{
    return is_valid ? result == 0 && memcmp(output, expected, len) == 0 : result == -1;
}

static void check_scalarmult(const struct scalarmult_vector *v)
{
    unsigned char q[KEY_BYTES];
    int result = eccgen_crypto_scalarmult(q, v->sk.data, v->peer.data);

    record_check(is_expected(result, v->is_valid, q, v->shared.data, sizeof q), "scalarmult", v->comment);
    result = eccgen_crypto_scalarmult_base(q, v->sk.data);
    record_check(result == 0 && is_equal(q, sizeof q, v->pk), "scalarmult_base", v->comment);
}

static void check_box(const struct scalarmult_vector *v)
{
    static const unsigned char zeros[16] = {0}, n[eccgen_crypto_box_NONCEBYTES] = {1, 2, 3};
    static const unsigned char padded[PADDING_BYTES + MAX_MESSAGE_BYTES] = {[PADDING_BYTES] = 4, 5, 6};
    const unsigned char *m = padded + PADDING_BYTES, *pk = v->peer.data, *sk = v->sk.data;
    unsigned char k[KEY_BYTES] = {0}, box[sizeof padded], out[sizeof padded];
    const unsigned char *mac = box + PADDING_BYTES - MAC_BYTES, *c = box + PADDING_BYTES;
    const size_t len = MAX_MESSAGE_BYTES;

    if (v->is_valid)
        crypto_core_hsalsa20(k, zeros, v->shared.data, NULL);
    crypto_secretbox(box, padded, sizeof padded, n, k);

#define CHECK_BOX(form, arguments, expected, expected_len)                                                   ${"\\"}
    memset(out, 0xa5, sizeof out);                                                                           ${"\\"}
    record_check(is_expected(eccgen_crypto_${"##"}form arguments, v->is_valid, out, expected, expected_len), #form, v->comment)

    CHECK_BOX(box_beforenm, (out, pk, sk), k, sizeof k);
    CHECK_BOX(box, (out, padded, sizeof padded, n, pk, sk), box, sizeof box);
    CHECK_BOX(box_open, (out, box, sizeof box, n, pk, sk), padded, sizeof padded);
    CHECK_BOX(box_easy, (out, m, len, n, pk, sk), mac, MAC_BYTES + len);
    CHECK_BOX(box_open_easy, (out, mac, MAC_BYTES + len, n, pk, sk), m, len);
    CHECK_BOX(box_detached, (out + MAC_BYTES, out, m, len, n, pk, sk), mac, MAC_BYTES + len);
    CHECK_BOX(box_open_detached, (out, c, mac, len, n, pk, sk), m, len);
    box[sizeof box - 1] ^= 1;
    record_check(eccgen_crypto_box_open_easy(out, mac, MAC_BYTES + len, n, pk, sk) == -1, "box_open_easy", "a forgery");
}

/* The first signature computes the key's public half, and the later ones find the key in the library's table. */
static void check_sign(const struct sign_vector *v)
{
    unsigned char pk[KEY_BYTES], sk[2 * KEY_BYTES], sm[SIG_BYTES + MAX_MESSAGE_BYTES];
    unsigned long long len;
    int result;

    memcpy(sk, v->seed.data, KEY_BYTES);
    memcpy(sk + KEY_BYTES, v->pk.data, KEY_BYTES);
    result = eccgen_crypto_sign_detached(sm, &len, v->message.data, v->message.len, sk);
    record_check(result == 0 && is_equal(sm, len, v->sig), "sign_detached", v->comment);
    result = eccgen_crypto_sign_seed_keypair(pk, sk, v->seed.data);
    record_check(result == 0 && is_equal(pk, sizeof pk, v->pk), "sign_seed_keypair", v->comment);
    memset(sm, 0, sizeof sm);
    result = eccgen_crypto_sign(sm, &len, v->message.data, v->message.len, sk);
    record_check(result == 0 && is_equal(sm, SIG_BYTES, v->sig) && is_equal(sm + SIG_BYTES, len - SIG_BYTES, v->message),
                 "sign", v->comment);
}

static void check_verify(const struct verify_vector *v)
{
    unsigned char sm[SIG_BYTES + MAX_MESSAGE_BYTES], m[MAX_MESSAGE_BYTES];
    unsigned long long len;
    int result = eccgen_crypto_sign_verify_detached(v->sig.data, v->message.data, v->message.len, v->pk.data);

    record_check(result == (v->is_valid ? 0 : -1), "sign_verify_detached", v->comment);
    memcpy(sm, v->sig.data, SIG_BYTES);
    memcpy(sm + SIG_BYTES, v->message.data, v->message.len);
    result = eccgen_crypto_sign_open(m, &len, sm, SIG_BYTES + v->message.len, v->pk.data);
    record_check(is_expected(result, v->is_valid, m, v->message.data, v->message.len), "sign_open", v->comment);
}

/* Fills a batch with the vectors in turn, or with the valid ones alone. */
static void check_verify_batch(size_t count, int only_valid)
{
    const struct verify_vector *vectors[MAX_BATCH_COUNT];
    const unsigned char *sigs[MAX_BATCH_COUNT] = {0}, *ms[MAX_BATCH_COUNT] = {0}, *pks[MAX_BATCH_COUNT] = {0};
    unsigned long long mlens[MAX_BATCH_COUNT] = {0};
    int results[MAX_BATCH_COUNT], result, expected = 0;
    size_t next = 0;

    for (size_t i = 0; i < count; i++) {
        do
            vectors[i] = &verify_vectors[next++ % COUNT(verify_vectors)];
        while (only_valid && !vectors[i]->is_valid);
        sigs[i] = vectors[i]->sig.data;
        ms[i] = vectors[i]->message.data;
        mlens[i] = vectors[i]->message.len;
        pks[i] = vectors[i]->pk.data;
        results[i] = 1;
        expected |= vectors[i]->is_valid ? 0 : -1;
    }
    result = eccgen_crypto_sign_verify_batch(results, sigs, ms, mlens, pks, count);
    record_check(result == expected, "sign_verify_batch", "the return value");
    for (size_t i = 0; i < count; i++)
        record_check(results[i] == (vectors[i]->is_valid ? 0 : -1), "sign_verify_batch", vectors[i]->comment);
}

/* A random key has no known answer, so its public key is compared with libsodium's. */
static void check_keypairs(void)
{
    unsigned char pk[KEY_BYTES], sk[2 * KEY_BYTES], expected_pk[KEY_BYTES], expected_sk[2 * KEY_BYTES];
    const unsigned char *seed = sign_vectors[0].seed.data;
    int result;

    result = eccgen_crypto_box_keypair(pk, sk);
    result |= crypto_scalarmult_base(expected_pk, sk);
    record_check(is_expected(result, 1, pk, expected_pk, sizeof pk), "box_keypair", "a random key");
    result = eccgen_crypto_box_seed_keypair(pk, sk, seed) | crypto_box_seed_keypair(expected_pk, expected_sk, seed);
    record_check(is_expected(result, 1, pk, expected_pk, sizeof pk), "box_seed_keypair", "a fixed seed");
    result = eccgen_crypto_sign_keypair(pk, sk);
    result |= crypto_sign_seed_keypair(expected_pk, expected_sk, sk);
    record_check(is_expected(result, 1, pk, expected_pk, sizeof pk), "sign_keypair", "a random key");
}

int main(void)
{
    static const size_t batch_counts[] = {1, 8, 13, MAX_BATCH_COUNT};

    for (size_t i = 0; i < COUNT(scalarmult_vectors); i++) {
        check_scalarmult(&scalarmult_vectors[i]);
        check_box(&scalarmult_vectors[i]);
    }
    for (size_t i = 0; i < COUNT(sign_vectors); i++)
        check_sign(&sign_vectors[i]);
    for (size_t i = 0; i < COUNT(verify_vectors); i++)
        check_verify(&verify_vectors[i]);
    for (size_t i = 0; i < COUNT(batch_counts); i++) {
        check_verify_batch(batch_counts[i], 0);
        check_verify_batch(batch_counts[i], 1);
    }
    check_keypairs();
    return print_summary();
}
