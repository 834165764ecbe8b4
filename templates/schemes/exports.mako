<%!
    from eccgen.api.parameter import Structure
    from eccgen.api.prototypes import format_signature, list_declarations
    from eccgen.plan.stack_use import get_kernel
    from eccgen.schemes import OPERATIONS
%>\
## The two upper levels of eccgen_wipe.h, for the function `exported`. `result` does the work and closes the gap.
## `wipe` wipes the stack, and returns the status that it is given.
<%def name="export_with_wipe(exported, name, declarations, arguments, result, wipe)" filter="trim">
${format_signature(f"ECCGEN_NOINLINE int run_{name}", declarations)}
{
    eccgen_stack_gap gap;

    return ${result};
}

${format_signature(f"int {exported}", declarations)}
{
    return ${wipe}(run_${name}(${arguments}));
}
</%def>
## Exports the operation `name`, and wipes the stack after it. The function `work` takes the same parameters. If it
## fails, the first output is zeroed; `work` must zero any other.
<%def name="export(name, work=None)" filter="trim">
<%
    operation = OPERATIONS[name]
    arguments = ", ".join(operation.list_arguments(lambda each: (each.name, f"{each.name}_len")))
    output = operation.outputs[0]
    size = f"sizeof *{output.name}" if isinstance(output.type, Structure) else output.type.expression
    result = f"finish_call({work or name}({arguments}), {output.name}, {size}, &gap)"
%>
${export_with_wipe(f"{api}_{name}", name, list_declarations(operation, api), arguments, result, f"wipe_after_{get_kernel(name)}")}
</%def>
## The head of the definition of the operation `name`, which has no secrets and so needs no wipe.
<%def name="define_public(name)" filter="trim">
<% assert not OPERATIONS[name].has_secrets, f"{name} has a secret parameter, so it needs export()" %>
${format_signature(f"int {api}_{name}", list_declarations(OPERATIONS[name], api))}
</%def>
