/* A host for machines without libcrypto. It puts each question to the test, over the socket HOST_SOCKET.
 * A question is a line of words, with bytes in hexadecimal. The answer is raw bytes. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/socket.h>

#include "eccgen_host.h"

static FILE *questions;

static void begin(const char *kind, int hash)
{
    if (questions == NULL)
        questions = fdopen(atoi(getenv("HOST_SOCKET")), "w");
    fprintf(questions, "%s %d ", kind, hash);
}

static void put(const uint8_t *data, size_t len)
{
    while (len--)
        fprintf(questions, "%02x", *data++);
}

/* The answer starts with its length. */
static int ask(uint8_t *out)
{
    uint8_t len;

    fputc('\n', questions);
    fflush(questions);
    return recv(fileno(questions), &len, 1, 0) == 1 && recv(fileno(questions), out, len, MSG_WAITALL) == len;
}

int eccgen_host_hash(int hash, uint8_t *out, size_t out_len, const eccgen_bytes *parts, size_t count)
{
    begin("hash", hash);
    fprintf(questions, "%zu ", out_len);
    for (; count--; parts++)
        put(parts->data, parts->len);
    return ask(out);
}

int eccgen_host_hmac(int hash, uint8_t *out, const uint8_t *key, size_t key_len, const uint8_t *in, size_t len)
{
    begin("hmac", hash);
    put(key, key_len);
    fputc(' ', questions);
    put(in, len);
    return ask(out);
}

int eccgen_host_random(uint8_t *out, size_t len)
{
    return getrandom(out, len, 0) == (ssize_t)len;
}

void eccgen_host_declassify(const void *data, size_t len)
{
    (void)data;
    (void)len;
}
