<%page args="fields"/>\
/* fiat-crypto's code, each file under the command that made it. Its licence is in LICENSE-fiat-crypto.
 * The contracts of the routines that call it are fiat-crypto's, and eccgen's proofs take them as given. */
#if !HAVE_WIDE_PRODUCT
#error "--field fiat needs ECCGEN_PRODUCT_BITS >= 2 * ECCGEN_WORD_BITS, or secrets reach a compiler's helper; use --field native"
#endif
% for field in fields:
% if not field.code.is_translated:
#if !(defined(__GNUC__) || defined(__clang__)) || defined(FIAT_${field.code.name.upper()}_NO_ASM)
#error "${field.header} would lose its value barrier, and so might not run in constant time"
#endif
% endif
% if field.code.outgrows_its_words:
#if !defined(__SIZEOF_INT128__) || ECCGEN_PRODUCT_BITS < 128
#error "${field.header} needs __int128 and a 128-bit product. fiat-crypto's generator can make code that does not"
#endif
% endif
% endfor
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
% for field in fields:
#include "${field.header}"
% endfor
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
% if any("to_bytes" in field.code.bounds for field in fields):

STATIC void num_to_little_endian(uint8_t *out, size_t len, const num *a)
{
    size_t i;

    for (i = 0; i < len; i++)
        out[i] = (uint8_t)(a->v[i / WORD_BYTES] >> (8 * (i % WORD_BYTES)));
}

STATIC void num_from_little_endian(num *r, const uint8_t *in, size_t len)
{
    size_t i;

    memset(r, 0, sizeof *r);
    for (i = 0; i < len; i++)
        r->v[i / WORD_BYTES] |= (word)in[i] << (8 * (i % WORD_BYTES));
}
% endif
