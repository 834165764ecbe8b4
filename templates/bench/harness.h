/* The loops that time an operation and measure its stack. */

#ifndef HARNESS_H
#define HARNESS_H

#include "side.h"

typedef int (*bench_operation)(size_t slot, bytes *out);

/* The nanoseconds that `count` calls take, from the slot `first` on, or -1 if one fails. */
int64_t harness_time(bench_operation run, size_t first, size_t count);

/* The most bytes of stack that a call writes to. */
size_t harness_stack(bench_operation run);

#endif
