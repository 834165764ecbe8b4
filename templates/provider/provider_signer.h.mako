/* ${notice} */

/* The context of a signature operation. provider_signer.c prepares it, and provider_signature.c uses it. */

#ifndef PROVIDER_SIGNER_H
#define PROVIDER_SIGNER_H

#include "provider.h"

typedef struct {
    KeyType *type;
    void *inner;
    Key *key; /* NULL if the inner context does the work. */

    /* What the inner context has accepted. For SM2, the variant's context is the ID. */
    char digest[64];
    char *properties; /* For fetching the digest. May be NULL. */
    size_t digest_size;
    unsigned is_deterministic;
    EddsaVariant variant;

    EVP_MD_CTX *hash;
    int has_z; /* SM2 hashes the ID and the key before the message. */
} Signer;

static inline EVP_MD *fetch_digest(const Signer *signer)
{
    return EVP_MD_fetch(signer->key->host->library.context, signer->digest, signer->properties);
}

% for verb in ("sign", "verify"):
% for name in (verb, f"digest_{verb}", f"digest_{verb}_update", f"digest_{verb}_final"):
OSSL_FUNC_signature_${name}_fn signature_${name};
% endfor
% endfor

#endif
