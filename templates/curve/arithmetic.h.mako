<%!
    from eccgen.field.interface import Numbers
    from eccgen.formulas.packed.packer import lane_names
    from eccgen.codegen.text import comment, literal, wrap
%>\
<%
    is_vector = backend.machine.is_vector
    v = backend.machine.prefix
%>\
<%def name="element(name, limbs)">\
typedef struct {
    ${backend.machine.prefix * backend.machine.is_vector}word v[${limbs}];
} ${name};
</%def>\
<%def name="record(name, type_name, members)">\
typedef struct {
    ${type_name} ${", ".join(members)};
} ${name};
</%def>\
<%def name="lanes(writer)">${lane_names(writer.outputs[0].format, model.coordinates, curve.p)}</%def>\
<%def name="number(value)" filter="trim">
{{${", ".join(map(literal, Numbers(backend.machine, plan.number_bits).digits(value)))}}}
</%def>\
/* ${notice} */

/* The ${backend.machine.name} arithmetic. Each routine stands under the contract that was proved for it, whose bounds
 * are rounded here. A cost counts products (M), squares (S), sums of two products (D) and carries (C). */

% if backend.machine.is_saturated:
#define SYMBOL_PREFIX "${api}__${backend.machine.name}_"

% endif
<% borrowed = [field for field in backend.fields if field.files] %>\
% if borrowed:
<%include file="/fiat/includes.h.mako" args="fields=borrowed"/>
% endif

${comment(f"An element modulo p{' in each lane' * is_vector}: {backend.fe.meaning}.", f"Source: {backend.fe.origin}.")}
#define ${v.upper()}FE_LIMBS ${len(backend.fe.stored.box)}
${element(v + "fe", v.upper() + "FE_LIMBS")}
% if is_vector:
/* A plain number in each lane. */
${element(v + "num", "NUM_WORDS")}
% if backend.group:
/* One point in the midst of a computation, packed into the lanes. Any c below is a constant of the curve.
 * Lanes: ${lanes(backend.group.double)}. */
${element("pk", v.upper() + "FE_LIMBS")}
/* One point that is ready to be added.
 * Lanes: ${lanes(backend.group.prepare)}. */
${element("pk_entry", v.upper() + "FE_LIMBS")}
% endif
% if backend.ladder:
/* The two points of a ladder, each beside its multiple by u.
 * Lanes: X2, Z2, u X2, u Z2, X3, Z3, u X3, u Z3. */
${element("pk_ladder", v.upper() + "FE_LIMBS")}
% endif
% elif not v:
${comment(f"An element modulo q: {backend.sc.meaning}.", f"Source: {backend.sc.origin}.")}
#define SC_LIMBS ${len(backend.sc.stored.box)}
${element("sc", "SC_LIMBS")}
% for prefix, inversion in backend.inversions.items():
/* A signed number in an inversion modulo ${"p" if prefix == "fe" else "q"}, in limbs of ${inversion.radix} bits, and a remainder. */
#define ${prefix.upper()}_GCD_LIMBS ${inversion.limbs}
#define ${prefix.upper()}_GCD_ROUNDS ${inversion.rounds}
${element(prefix + "_gcd", prefix.upper() + "_GCD_LIMBS + 1")}
% endfor
% endif
% if is_vector and v + "ladder_step" in backend.routines:
/* The two points of a ladder in each lane, as S = X + Z and D = X - Z. */
${record(v + "ladder", v + "fe", ("S2", "D2", "S3", "D3"))}
% elif v + "ladder_step" in backend.routines:
/* The two points of a ladder. */
${record(v + "ladder", v + "fe", ("X2", "Z2", "X3", "Z3"))}
% endif
/* The point (X/Z, Y/Z)${", with T = X Y/Z" * model.is_edwards}${", in each lane" * is_vector}. */
${record(v + "pt", v + "fe", model.coordinates)}
${comment("A point with Z = 1, as the fixed-base table holds it.", *(each.text for each in backend.formulas["madd"].definitions))}
${record(v + "affine", v + "fe", backend.comb.members)}
% if v + "jacobian_double" in backend.routines:
/* The point (X/Z^2, Y/${"Z^3" if is_vector else "(2 Z^3)"}). */
${record(v + "jacobian", v + "fe", "XYZ")}
% endif
% if not v:
/* p, q and h. */
% for name, value in (("modulus", curve.p), ("order", curve.order), ("cofactor", curve.cofactor)):
static const num num_${name} MAYBE_UNUSED =
${wrap(capture(number, value) + ";")}
% endfor
% if plan.x_limits:

/* p - j q: r + j q is a field element only for r below it. */
static const num num_x_limits[${len(plan.x_limits)}] MAYBE_UNUSED = {
% for limit in plan.x_limits:
${wrap(capture(number, limit) + ",")}
% endfor
};
% endif
% endif

% for definition in definitions:
${definition}

% endfor
