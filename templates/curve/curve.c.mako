/* ${notice} */

/* ${inert(curve.name)}: y^2 = x^3 + a x + b over GF(p), with a base point of prime order q and the cofactor h.
 *
% for symbol, value in (("p", curve.p), ("a", curve.wire.a), ("b", curve.wire.b), ("q", curve.order), ("h", curve.cofactor)):
 * ${symbol} = ${hex(value)}
% endfor
 *
% if model.is_edwards:
 * Arithmetic is on the complete Edwards curve ${"-" * (model.equation.e != 1)}u^2 + v^2 = 1 + d u^2 v^2, in extended coordinates, with
 * d = ${hex(model.equation.d)}.
% elif model.is_wire:
 * Arithmetic is in projective coordinates.
% else:
 * Arithmetic is in projective coordinates, on the isomorphic curve that has a = ${(model.equation.a + curve.p // 2) % curve.p - curve.p // 2}.
% endif
 *
 * This is the only file of the curve to compile. Each header builds on those before it. Unless its name ends
 * in _vartime, no function lets a secret decide a branch or an address. An output may be any of the inputs.
 *
 *     num        a plain integer
 *     fe, sc     an element modulo p, and one modulo q
 *     pt         a point, in the coordinates of the arithmetic
 *     wire       a point of the curve at the top, which is how points are encoded
% for backend in plan.cpu_backends:
<% v = backend.machine.prefix %>\
 *     ${v}fe, ${v}pt   an fe and a pt of the ${backend.machine.name} back end${", one in each lane" * backend.machine.is_vector}
% if backend.machine.is_vector and backend.group:
 *     pk         one point, packed into its lanes
% endif
% endfor
 */

#define FIELD_BYTES ${curve.field_bytes}
#define SCALAR_BYTES ${curve.scalar_bytes}
#define POINT_BYTES (1 + 2 * FIELD_BYTES)
#define ORDER_BITS ${curve.order.bit_length()}
#define NUM_BITS ${plan.number_bits}
% if profile.small_frames and plan.small_window < plan.window:
#define WINDOW (HAVE_X86_64 ? ${plan.window} : ${plan.small_window}) /* A portable build keeps its stack frames within 4 KB. */
% else:
#define WINDOW ${plan.window}
% endif
#define ODD_MULTIPLES (1 << (WINDOW - 2))
#define MAX_TERMS ${2 if model.endomorphism else 1} /* Of variable points, in one sum. */

% if not plan.cpu_backends:
/* Generated without CPU-specific back ends. */
#ifndef ECCGEN_PORTABLE
#define ECCGEN_PORTABLE
#endif

% endif
#include "../../eccgen_word.h"
#include "../../eccgen_number.h"
#include "../../eccgen_divsteps.h"

% for backend in plan.portable:
${"#if ECCGEN_WORD_BITS == 64" if loop.first else "#else"}
#include "arithmetic_${backend.machine.name}.h"
#include "table_${backend.machine.name}.h"
% endfor
#endif

% for layer in layers:
#include "${layer}.h"
% if layer == "mul":

% for backend in plan.cpu_backends:
#if ${backend.definition.macro}
#include "../../eccgen_${backend.machine.name}.h"
% for part in ("arithmetic", "table", "mul"):
#include "${part}_${backend.machine.name}.h"
% endfor
#endif

% endfor
% endif
% endfor
