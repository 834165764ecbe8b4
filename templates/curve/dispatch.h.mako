<%! from eccgen.backends.backend import Kernel %>\
## An expression for the choice of the fastest of `backends` that can run. `choose` gives the choice of each.
<%def name="select(backends, choose, otherwise)" filter="trim">
${"".join(f"IF_{each.machine.name.upper()}({choose(each.machine.name)}, " for each in reversed(backends))}${otherwise}${")" * len(backends)}
</%def>\
<%def name="select_kernel(kernel, portable)" filter="trim">
${select(plan.find_cpu_backends(kernel), lambda name: f"{name}_{kernel}", portable)}
</%def>\
/* ${notice} */

/* Each group_ multiplication runs on the fastest back end that offers it, and that this CPU can run. */

% for backend in plan.cpu_backends:
<% name = backend.machine.name %>\
#if ${backend.definition.macro}
#define IF_${name.upper()}(choice, otherwise) (cpu_has_${name}() ? choice : otherwise)
#else
#define IF_${name.upper()}(choice, otherwise) (otherwise)
#endif

% endfor
<% wide, narrow = (f'"{each.machine.name}"' for each in plan.portable) %>\
const char *${api}_backend(void)
{
    return ${select(plan.find_cpu_backends(Kernel.MUL), lambda name: f'"{name}"', f"ECCGEN_WORD_BITS == 64 ? {wide} : {narrow}")};
}

% if model.has_exceptions:
/* For a point of even order these may give (0 : 0 : 0). The pt_ functions are right for every point. */
% endif
#define group_mul_base ${select_kernel(Kernel.MUL_BASE, "comb_sum")}
#define group_mul ${select_kernel(Kernel.MUL, "pt_mul")}
#define group_combine_vartime ${select_kernel(Kernel.COMBINE_VARTIME, "pt_combine_vartime")}
