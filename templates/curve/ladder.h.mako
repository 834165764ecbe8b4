<%! from eccgen.backends.backend import Kernel %>\
<%namespace name="loops" file="/curve/loops.mako"/>\
<%namespace name="dispatch" file="dispatch.h.mako"/>\
/* ${notice} */

/* Montgomery's ladder, on each back end. */

${loops.scalar_ladder("")}
% for backend in plan.find_cpu_backends(Kernel.RUN_LADDER):
#if ${backend.definition.macro}
<%include file="/${backend.machine.name}/ladder.h.mako" args="backend=backend"/>\
#endif

% endfor
#define group_run_ladder ${dispatch.select_kernel(Kernel.RUN_LADDER, "run_ladder")}
