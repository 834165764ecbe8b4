<%!
    from eccgen.api.parameter import ENUMERATIONS
    from eccgen.api.prototypes import format_prototypes, format_typedef
    from eccgen.backends import BACKENDS
    from eccgen.schemes import get_batch_operations
%>\
/* ${notice} */

/* Numbers are big-endian. Points are SEC 1: uncompressed out, compressed or not in. A function returns
 * ECCGEN_OK or the cause of its failure, and a failed call leaves zeros in its outputs. An output may
 * overlap an input. Every function may be called from several threads at once. */

#include <stddef.h>
#include <stdint.h>

#ifndef ECCGEN_API
#ifdef __GNUC__
#define ECCGEN_API __attribute__((visibility("default")))
#else
#define ECCGEN_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Each part has a guard of its own, so that one file can include the headers of several libraries. */
#ifndef ECCGEN_H
#define ECCGEN_H

enum {
    ECCGEN_OK,
    ECCGEN_BAD_KEY,       /* The private key is not in 1..q-1. */
    ECCGEN_BAD_POINT,     /* Malformed, out of range, off the curve or of a forbidden order. */
    ECCGEN_BAD_SIGNATURE,
    ECCGEN_BAD_ARGUMENT,  /* A nonce, length or hash that the function cannot take. */
    ECCGEN_HOST_FAILURE   /* The host's hash or random source failed. */
};

% for enumeration in ENUMERATIONS:
${format_typedef(enumeration)}
% endfor

#endif

% if batches:
#ifndef ECCGEN_BATCH_LANES

/* One operation of a batch. Members that the operation does not take are ignored. */
typedef struct {
    uint8_t *out;           /* The public key, shared secret or signature that results. */
    uint8_t *out_priv;      /* The private key of a new pair. */
    const void *priv;       /* A private key or a seed; for eddsa_sign, an expanded key. */
    const uint8_t *pub;     /* The peer's or the signer's public key. */
    const uint8_t *msg;     /* A digest, a message or a ukm. */
    const uint8_t *nonce;
    const uint8_t *sig;     /* The signature to verify. */
    const uint8_t *context;
    size_t pub_len, msg_len, context_len;
    eccgen_eddsa_form form;
    int status;             /* Set to what the single call would return. */
} eccgen_item;

/* Does what the single call does, for each item. An item's output may overlap its own inputs, and nothing of
 * another item. Returns ECCGEN_OK, or the status of the first item that failed. */
typedef int eccgen_batch(eccgen_item *items, size_t count);

/* Multiples of this many items use the CPU best. */
#define ECCGEN_BATCH_LANES 8

#endif
% endif

% for curve in curves:
/* ---- ${inert(curve.name)} ---- */

#ifndef ECCGEN_HAS_${curve.identifier.upper()}
#define ECCGEN_HAS_${curve.identifier.upper()}

<% api = profile.api(curve) %>\
% if "keys" in profile.schemes:
#define ${api.upper()}_FIELD_BYTES ${curve.field_bytes}
#define ${api.upper()}_SCALAR_BYTES ${curve.scalar_bytes}
% endif

/* The back end that multiplies a variable base: ${", ".join(f'"{name}"' for name in BACKENDS)}. */
ECCGEN_API const char *${api}_backend(void);

${format_prototypes(profile.list_operations(curve), api, curve)}

% if batches:
/* Each is an eccgen_batch. Its comment lists the members that stand for the arguments of the single call. */

%   for name, operation in get_batch_operations(curve).items():
/* ${", ".join(operation.item_members)} */
ECCGEN_API int ${api}_${name}_batch(eccgen_item *items, size_t count);
%   endfor

% endif
#endif

% endfor
#ifdef __cplusplus
}
#endif
