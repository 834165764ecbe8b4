/* The child's end of eccgen/check/native_process.py. Requests and replies are sequences of fields. A number is a
 * native int64_t, and a byte string is its length as a number, followed by its bytes. */

#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    size_t len;
    uint8_t *data; /* From malloc, with a NUL after `len` bytes. */
} byte_string;

static FILE *reply_stream;

static inline void exit_with_error(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

/* Redirects stdout to stderr, so that output of the code under test cannot corrupt a reply. */
static inline void open_reply_stream(void)
{
    reply_stream = fdopen(dup(STDOUT_FILENO), "wb");
    if (!reply_stream || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        exit_with_error("cannot duplicate stdout for the replies");
}

/* Exits at the end of stdin, so the process does not outlive its parent. */
static inline void read_exactly(void *data, size_t len)
{
    fflush(reply_stream);
    if (fread(data, 1, len, stdin) != len)
        exit(EXIT_SUCCESS);
}

static inline int64_t read_number(void)
{
    int64_t number;

    read_exactly(&number, sizeof number);
    return number;
}

static inline byte_string read_bytes(void)
{
    size_t len = read_number();
    uint8_t *data = calloc(len + 1, 1);

    if (!data)
        exit_with_error("cannot allocate a byte string of the request");
    read_exactly(data, len);
    return (byte_string){len, data};
}

static inline char *read_text(void)
{
    return (char *)read_bytes().data;
}

static inline void write_number(int64_t number)
{
    fwrite(&number, sizeof number, 1, reply_stream);
}

static inline void write_bytes(const void *data, size_t len)
{
    write_number(len);
    fwrite(data, 1, len, reply_stream);
}

#endif
