<%namespace file="/module/bytes.mako" import="array"/>\
<% types = list(dict.fromkeys(type_of.values())) %>\
/* ${notice} */

/* The key types, and the functions that have to be bound to each. */

#include "provider.h"

<%text>#define BIND_LIST(type, name) \
    static const OSSL_PARAM *type##_##name(void *provider) \
    { (void)provider; return type.builtin.name(private_context); }

#define BIND_CONTEXT_LIST(type, name) \
    static const OSSL_PARAM *type##_##name(void *context, void *provider) \
    { (void)provider; return type.builtin.name(INNER(context), private_context); }

#define BIND_KEYMGMT(type) \
    static void *type##_key_new(void *provider) \
    { return key_new(provider, &type); } \
    static void *type##_generator_new(void *provider, int selection, const OSSL_PARAM params[]) \
    { return generator_new(provider, &type, selection, params); } \
    BIND_LIST(type, keymgmt_gettable_params) \
    BIND_LIST(type, keymgmt_settable_params) \
    BIND_CONTEXT_LIST(type, keymgmt_gen_settable_params) \
    static const OSSL_DISPATCH type##_keymgmt[] = { \
        EXPORT(KEYMGMT_NEW, type##_key_new), \
        EXPORT(KEYMGMT_GEN_INIT, type##_generator_new), \
        EXPORT(KEYMGMT_GETTABLE_PARAMS, type##_keymgmt_gettable_params), \
        EXPORT(KEYMGMT_SETTABLE_PARAMS, type##_keymgmt_settable_params), \
        EXPORT(KEYMGMT_GEN_SETTABLE_PARAMS, type##_keymgmt_gen_settable_params), \
        {0, NULL} \
    }

#define BIND_SIGNATURE(type) \
    static void *type##_signer_new(void *provider, const char *properties) \
    { return signer_new(provider, &type, properties); } \
    BIND_CONTEXT_LIST(type, signature_gettable_ctx_params) \
    BIND_CONTEXT_LIST(type, signature_settable_ctx_params) \
    static const OSSL_DISPATCH type##_signature[] = { \
        EXPORT(SIGNATURE_NEWCTX, type##_signer_new), \
        EXPORT(SIGNATURE_GETTABLE_CTX_PARAMS, type##_signature_gettable_ctx_params), \
        EXPORT(SIGNATURE_SETTABLE_CTX_PARAMS, type##_signature_settable_ctx_params), \
        {0, NULL} \
    }

#define BIND_KEYEXCH(type) \
    static void *type##_exchange_new(void *provider) \
    { return exchange_new(provider, &type); } \
    BIND_CONTEXT_LIST(type, keyexch_gettable_ctx_params) \
    BIND_CONTEXT_LIST(type, keyexch_settable_ctx_params) \
    static const OSSL_DISPATCH type##_keyexch[] = { \
        EXPORT(KEYEXCH_NEWCTX, type##_exchange_new), \
        EXPORT(KEYEXCH_GETTABLE_CTX_PARAMS, type##_keyexch_gettable_ctx_params), \
        EXPORT(KEYEXCH_SETTABLE_CTX_PARAMS, type##_keyexch_settable_ctx_params), \
        {0, NULL} \
    }
</%text>
% for t in types:
<%
    own = f"type_{t.symbol}"
    algorithms = {"KEYMGMT": t.keymgmt, "SIGNATURE": t.signature, "KEYEXCH": t.exchange}
    algorithms = {operation: name for operation, name in algorithms.items() if name}
%>
/* ---- ${t.curve.name if t in new_types else t.keymgmt} ---- */

static KeyType ${own};
% for operation in algorithms:
BIND_${operation}(${own});
% endfor
% if t in new_types:

${array(f"{own}_oid", encode_oid(t.oid))}
${array(f"{own}_generator", t.curve.curve.encoded_generator)}
${array(f"{own}_private_header", t.private_header)}
${array(f"{own}_public_header", t.public_header)}

static const NewCurve ${own}_curve = {
    .code_point = ${hex(t.code_point or 0)},
    .oid = {${own}_oid, sizeof ${own}_oid}, /* ${t.oid} */
    .generator = {${own}_generator, sizeof ${own}_generator},
    .private_header = {${own}_private_header, sizeof ${own}_private_header},
    .public_header = {${own}_public_header, sizeof ${own}_public_header},
};
% endif

static KeyType ${own} = {
    .family = FAMILY_${t.family},
    .curves = {${", ".join(f"&curves[{i}]" for i, c in enumerate(curves) if type_of[c] == t)}},
% if t in new_types:
    .new_curve = &${own}_curve,
% endif
    .builtin_names = {${", ".join(f'[{operation}] = "{name}"' for operation, name in algorithms.items())}},
    .bound = {${", ".join(f"[{operation}] = {own}_{operation.lower()}" for operation in algorithms)}},
};
% endfor

KeyType *const key_types[TYPE_COUNT] = {${", ".join(f"&type_{t.symbol}" for t in types)}};
% if file_oids:

% for index, (_, oid) in enumerate(file_oids):
${array(f"file_oid_{index}", encode_oid(oid))} /* ${oid} */
% endfor

const FileOid file_oids[FILE_OID_COUNT] = {
% for index, (c, _) in enumerate(file_oids):
    {{file_oid_${index}, sizeof file_oid_${index}}, &type_${type_of[c].symbol}, &curves[${curves.index(c)}]},
% endfor
};
% endif
