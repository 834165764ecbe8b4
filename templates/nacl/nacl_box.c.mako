<%namespace name="nacl" file="secret_call.mako"/>\
/* ${notice} */

/* crypto_scalarmult and crypto_box. Once the two sides share a key, a box is libsodium's secretbox. */

#include <string.h>

#include <sodium.h>

#include "eccgen.h"
#include "eccgen_nacl.h"
#include "eccgen_nacl_wipe.h"

int eccgen_crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p)
{
    return ${xdh}(q, n, p) == ECCGEN_OK ? 0 : -1;
}

int eccgen_crypto_scalarmult_base(unsigned char *q, const unsigned char *n)
{
    return ${xdh}_public_key(q, n) == ECCGEN_OK ? 0 : -1;
}

int eccgen_crypto_box_keypair(unsigned char *pk, unsigned char *sk)
{
    return ${xdh}_keypair(pk, sk) == ECCGEN_OK ? 0 : -1;
}

ECCGEN_NOINLINE int box_seed_keypair(unsigned char *pk, unsigned char *sk, const unsigned char *seed)
{
    unsigned char digest[crypto_hash_sha512_BYTES];

    crypto_hash_sha512(digest, seed, eccgen_crypto_box_SEEDBYTES);
    memcpy(sk, digest, eccgen_crypto_box_SECRETKEYBYTES);
    return eccgen_crypto_scalarmult_base(pk, sk);
}

${nacl.export(
    "box_seed_keypair",
    "unsigned char *pk, unsigned char *sk, const unsigned char *seed",
)}

ECCGEN_NOINLINE int box_beforenm(unsigned char *k, const unsigned char *pk, const unsigned char *sk)
{
    static const unsigned char zeros[crypto_core_hsalsa20_INPUTBYTES] = {0};
    unsigned char shared[eccgen_crypto_scalarmult_BYTES];

    if (eccgen_crypto_scalarmult(shared, sk, pk) != 0)
        return -1;
    crypto_core_hsalsa20(k, zeros, shared, NULL);
    return 0;
}

${nacl.export(
    "box_beforenm",
    "unsigned char *k, const unsigned char *pk, const unsigned char *sk",
)}
% for forms in boxes.values():
% for form, parameters in forms.items():
<%
    arguments = ", ".join(parameter.split()[-1].lstrip("*") for parameter in parameters)
    with_nonce = ", ".join([*parameters, "const unsigned char *n"])
%>\

ECCGEN_NOINLINE int box${form}_afternm(
    ${", ".join(parameters)},
    const unsigned char *n, const unsigned char *k)
{
    return crypto_secretbox${form}(${arguments}, n, k);
}

${nacl.export(f"box{form}_afternm", f"{with_nonce}, const unsigned char *k")}

ECCGEN_NOINLINE int box${form}(
    ${", ".join(parameters)},
    const unsigned char *n, const unsigned char *pk, const unsigned char *sk)
{
    unsigned char k[eccgen_crypto_box_BEFORENMBYTES];

    return box_beforenm(k, pk, sk) == 0 ? box${form}_afternm(${arguments}, n, k) : -1;
}

${nacl.export(f"box{form}", f"{with_nonce}, const unsigned char *pk, const unsigned char *sk")}
% endfor
% endfor
