<%!
    from eccgen.api.parameter import Enumeration, Structure
    from eccgen.schemes import OPERATIONS

    def format_call(role, name):
        """The single call of `name`, on the buffers `result` and `priv` and the members of `in`."""

        def bind(parameter):
            if parameter.is_output:
                return {"out": "result", "out_priv": "priv"}[parameter.usage], ""
            if isinstance(parameter.type, Structure):
                return "&keys[slot]", ""
            if isinstance(parameter.type, Enumeration):
                return parameter.type.format_enumerator(parameter.type.words[0]), ""
            if parameter.usage == "context":
                return "NULL", "0"
            members = {"pub": "peer", "msg": "ukm"} if role == "derive" else {"msg": "message", "sig": "signature"}
            member = members.get(parameter.usage, parameter.usage)
            return f"in->{member}.data", f"in->{member}.len"

        return f"API({name})({', '.join(OPERATIONS[name].list_arguments(bind))})"
%>\
<% calls = {role: format_call(role, single) for role, (single, _) in operations.items()} %>\
/* ${notice} */

/* eccgen's public API. Every call starts from bytes and ends in bytes. */

% if scheme == "eddsa":
#include <openssl/evp.h>

% endif
#include "eccgen.h"
#include "side.h"

#define F ${curve.field_bytes}
#define S ${curve.scalar_bytes}
#define API(name) eccgen_${curve.identifier}_${"##"}name

static const bench_curve *curve;
static const bench_input *inputs[SLOTS];
% if scheme == "eddsa":
static API(eddsa_key) keys[SLOTS];
static EVP_MD_CTX *hasher;

/* The peers hash the seed for each signature, which the expanded key spares eccgen. So it is hashed here. */
static int hash_seed(const bytes *seed)
{
    uint8_t digest[${"EVP_MAX_MD_SIZE" if curve.field_bytes == 32 else "2 * sizeof keys->prefix"}];

    return EVP_DigestInit_ex2(hasher, NULL, NULL) && EVP_DigestUpdate(hasher, seed->data, seed->len)
% if curve.field_bytes == 32:
        && EVP_DigestFinal_ex(hasher, digest, NULL);
% else:
        && EVP_DigestFinalXOF(hasher, digest, sizeof digest);
% endif
}
% endif

static int load(size_t slot, const bench_input *input)
{
    inputs[slot] = input;
% if scheme == "eddsa":
    return EVP_DigestInit_ex2(hasher = EVP_MD_CTX_new(), ${"EVP_sha512" if curve.field_bytes == 32 else "EVP_shake256"}(), NULL)
        && !API(eddsa_expand)(&keys[slot], input->priv.data);
% else:
    return 1;
% endif
}

static int keygen(size_t slot, bytes *out)
{
    const bench_input *in = inputs[slot];
    uint8_t result[ROOM], priv[ROOM];

    return !${calls["keygen"]} && append(out, result, in->pub.len) && append(out, priv, in->priv.len);
}

% if "derive" in operations:
static int derive(size_t slot, bytes *out)
{
    const bench_input *in = inputs[slot];
% if scheme == "gost":
    uint8_t result[1 + 2 * F], xy[2 * F];

    if (${calls["derive"]})
        return 0;
    reverse(xy, result + 1, F);
    reverse(xy + F, result + 1 + F, F);
    return finish_vko(curve, xy, out);
% else:
    uint8_t result[F];

    return !${calls["derive"]} && append(out, result, F);
% endif
}
% endif

% if "sign" in operations:
static int sign(size_t slot, bytes *out)
{
    const bench_input *in = inputs[slot];
    uint8_t result[ROOM];

% if scheme == "eddsa":
    if (!hash_seed(&in->priv))
        return 0;
% endif
    return !${calls["sign"]} && append(out, result, in->signature.len);
}

static int verify(size_t slot, bytes *out)
{
    const bench_input *in = inputs[slot];

    return !${calls["verify"]};
}
% endif

static eccgen_item items[BATCH];
static uint8_t results[BATCH][ROOM];

/* Fills the items with what all operations take. */
static int start_batch(size_t slot, enum operation operation)
{
    int ok = 1;

    for (size_t i = 0, at = batch_of(slot); i < BATCH; i++, at++) {
        const bench_input *in = inputs[at];
        const bytes *pub = operation == DERIVE ? &in->peer : &in->pub;
        const bytes *message = operation == DERIVE ? &in->ukm : &in->message;

        items[i] = (eccgen_item){
            .out = results[i], .priv = in->priv.data, .pub = pub->data, .pub_len = pub->len, .msg = message->data,
            .msg_len = message->len, .nonce = in->nonce.data, .sig = in->batch_signature.data};
% if scheme == "eddsa":
        if (operation == SIGN) {
            items[i].priv = &keys[at];
            ok &= hash_seed(&in->priv);
        }
% elif scheme == "sm2":
        if (operation == SIGN || operation == VERIFY) {
            items[i].msg = results[i];
            ok &= !API(sm2_digest)(results[i], pub->data, pub->len, in->ukm.data, in->ukm.len, message->data, message->len);
        }
% endif
    }
    return ok;
}

% for name, (_, batch) in operations.items():
static int ${name}_batch(size_t slot, bytes *out)
{
    return start_batch(slot, ${name.upper()}) && !API(${batch}_batch)(items, BATCH)
        && append(out, results[slot - batch_of(slot)], ${OPERATIONS[batch].get_output_length(curve)});
}

% endfor
const bench_side *side_open(bench_curve *requested)
{
    static const bench_side side = {
        load,
% for suffix in ("", "_batch"):
        {${", ".join(f"[{name.upper()}] = {name}{suffix}" for name in operations)}},
% endfor
    };

    curve = requested;
    return &side;
}
