<%namespace file="bytes.mako" import="array"/>\
<%def name="needs(c, ranks)">\
        .needs = {${", ".join(f"[{operation.upper()}] = {ranks[operation].upper()}" for operation in c.operations)}},\
</%def>\
/* ${notice} */

#include "module.h"

/* The dedicated code that this OpenSSL has. Its headers do not tell whether it was built with assembly. */
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__arm__) \
${"\\"}
    || defined(__powerpc64__) || defined(__s390x__) || defined(__sparc__)
#define OPENSSL_HAS_ASSEMBLY 1
#else
#define OPENSSL_HAS_ASSEMBLY 0
#endif

#if defined(__aarch64__) || defined(__riscv)
#define OPENSSL_HAS_SM2_ASSEMBLY OPENSSL_FROM(3, 2)
#else
#define OPENSSL_HAS_SM2_ASSEMBLY 0
#endif

#ifdef OPENSSL_NO_EC_NISTP_64_GCC_128
#define OPENSSL_HAS_NISTP 0
#else
#define OPENSSL_HAS_NISTP 1
#endif

% for c in curves:
<% own, api = f"curve_{c.curve.identifier}", f"eccgen_{c.curve.identifier}" %>
/* ---- ${c.name} ---- */

% for field, data in known_answers[c].items():
${array(f"{own}_known_{field}", data)}
% endfor

% if c.is_sec1:
${array(f"{own}_key_limit", c.key_limit)}
% endif
% if c.family == "SM2":

${array(f"{own}_domain", c.sm2_domain)}

static int ${own}_sign(uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t len)
{
    return len == 32 ? ${api}_sm2_sign(rs, priv, digest) : ECCGEN_BAD_ARGUMENT;
}

static int ${own}_sign_with_nonce(
    uint8_t *rs, const uint8_t *priv, const uint8_t *digest, size_t len, const uint8_t *nonce)
{
    return len == 32 ? ${api}_sm2_sign_with_nonce(rs, priv, digest, nonce) : ECCGEN_BAD_ARGUMENT;
}

static int ${own}_verify(const uint8_t *rs, const uint8_t *pub, size_t pub_len, const uint8_t *digest, size_t len)
{
    return len == 32 ? ${api}_sm2_verify(rs, pub, pub_len, digest) : ECCGEN_BAD_ARGUMENT;
}
% elif c.family == "XDH":
static int ${own}_derive(uint8_t *shared, const uint8_t *priv, const uint8_t *peer, size_t peer_len)
{
    return peer_len == ${c.public_bytes} ? ${api}_xdh(shared, priv, peer) : ECCGEN_BAD_POINT;
}
% elif c.family == "EDDSA":
<% member = f"key->of_{c.curve.identifier}" %>\
static int ${own}_expand(SigningKey *key, uint8_t *pub, const uint8_t *seed)
{
    int result = ${api}_eddsa_expand(&${member}, seed);

    memcpy(pub, ${member}.pub, sizeof ${member}.pub);
    return result;
}

static int ${own}_sign(
    uint8_t *sig, const SigningKey *key, const uint8_t *msg, size_t len, const EddsaVariant *how)
{
    return ${api}_eddsa_sign(sig, &${member}, msg, len, how->form, how->context, how->context_len);
}

static int ${own}_verify(
    const uint8_t *sig, const uint8_t *pub, const uint8_t *msg, size_t len, const EddsaVariant *how)
{
    return ${api}_eddsa_verify(sig, pub, msg, len, how->form, how->context, how->context_len);
}
% endif
% endfor

Curve curves[CURVE_COUNT] = {
% for c in curves:
<%
    own, api = f"curve_{c.curve.identifier}", f"eccgen_{c.curve.identifier}"
    rival = c.builtin and c.builtin.rival
%>\
    {
        .name = "${c.name}",
        .alias = "${c.builtin and c.builtin.alias or c.name}",
        .family = FAMILY_${c.family},
        .private_bytes = ${c.private_bytes}, .public_bytes = ${c.public_bytes}, .field_bytes = ${c.curve.field_bytes},
        .bits = ${c.bits}, .security_bits = ${c.security_bits}, .max_size = ${c.max_size}, .has_cofactor = ${int(c.curve.cofactor > 1)},
% if rival and rival.present:
#if ${rival.present}
${needs(c, rival.beaten_by)}
#else
${needs(c, c.beats_generic_code)}
#endif
% else:
${needs(c, rival.beaten_by if rival else c.beats_generic_code)}
% endif
        .backend = ${api}_backend,
        .known_answer = {
% for field in known_answers[c]:
            .${field} = ${own}_known_${field},
% endfor
        },
% if c.is_sec1:
        .key_limit = ${own}_key_limit,
        .keypair = ${api}_keypair,
        .public_key = ${api}_public_key,
        .check_public_key = ${api}_check_public_key,
        .decompress = ${api}_decompress,
% endif
% if c.family == "EC":
        .derive = ${api}_ecdh,
        .sign = ${api}_ecdsa_sign,
        .sign_rfc6979 = ${api}_ecdsa_sign_rfc6979,
        .sign_with_nonce = ${api}_ecdsa_sign_with_nonce,
        .verify = ${api}_ecdsa_verify,
% elif c.family == "SM2":
        .sm2_domain = ${own}_domain,
        .sign = ${own}_sign,
        .sign_with_nonce = ${own}_sign_with_nonce,
        .verify = ${own}_verify,
% elif c.family == "XDH":
        .keypair = ${api}_xdh_keypair,
        .public_key = ${api}_xdh_public_key,
        .derive = ${own}_derive,
% else:
        .public_key = ${api}_eddsa_public_key,
        .expand = ${own}_expand,
        .eddsa_sign = ${own}_sign,
        .eddsa_verify = ${own}_verify,
% endif
    },
% endfor
};
