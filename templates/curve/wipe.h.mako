<%namespace name="dispatch" file="dispatch.h.mako"/>\
<%! from eccgen.plan.stack_use import SINGLE_KERNELS %>\
/* ${notice} */

/* How deep each call wipes the stack: as far as its own frames, its multiplication and the host's hash reach.
 * Secrets lie in named variables and in spilled registers alike. `eccgen test` compares these depths with the
 * frames that a compiler makes. */

% for kernel in SINGLE_KERNELS:
ECCGEN_DEFINE_STACK_WIPE(wipe_scalar_${kernel}, ${stack_use.scalar[kernel]})
% if plan.vector_backends:
#if ${" || ".join(each.definition.macro for each in plan.vector_backends)}
ECCGEN_DEFINE_STACK_WIPE(wipe_vector_${kernel}, ${stack_use.vector[kernel]})
#endif
% endif

INLINE int wipe_after_${kernel}(int status)
{
    ${dispatch.select(plan.vector_backends, lambda name: f"wipe_vector_{kernel}", f"wipe_scalar_{kernel}")}();
    return status;
}

% endfor
/* Ends the function that has the gap. A failed call leaves zeros in its output. */
INLINE int finish_call(int status, void *out, size_t len, eccgen_stack_gap *gap)
{
    if (status != ECCGEN_OK)
        memset(out, 0, len);
    return eccgen_close_gap(status, gap);
}
