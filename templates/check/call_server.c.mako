<%!
    from eccgen.api.parameter import Enumeration, Structure

    def bind(parameter):
        if parameter.is_output:
            return "output", ""
        if isinstance(parameter.type, Structure):
            return f"&{parameter.name}", ""
        if isinstance(parameter.type, Enumeration):
            return parameter.name, ""
        return f"{parameter.name}.data", f"{parameter.name}.len"
%>\
/* Calls one curve's API for eccgen/check/library.py. It first writes the name of the back end. A request is the
 * index of an operation, the initial contents of its output buffer, and its arguments. The reply is the status and
 * the final contents of that buffer. */

#include <string.h>

#include "eccgen.h"
#include "protocol.h"

% for name, operation in operations.items():
static int call_${name}(uint8_t *output)
{
% for each in operation.vector_inputs:
    ${f"int {each.name} = read_number();" if isinstance(each.type, Enumeration) else f"byte_string {each.name} = read_bytes();"}
% endfor
    int status = ECCGEN_OK;

% for variable, structure in operation.structures.items():
    ${api}_${structure.name} ${variable};
    if (status == ECCGEN_OK)
        status = ${api}_${structure.constructor}(&${variable}, ${structure.source.name}.data);
% endfor
    if (status == ECCGEN_OK)
        status = ${api}_${name}(${", ".join(operation.list_arguments(bind))});
% for each in operation.vector_inputs:
% if not isinstance(each.type, Enumeration):
    free(${each.name}.data);
% endif
% endfor
    return status;
}

% endfor
int main(void)
{
    static int (*const calls[])(uint8_t *) = {${", ".join(f"call_{name}" for name in operations)}};
    const char *backend = ${api}_backend();

    open_reply_stream();
    write_bytes(backend, strlen(backend));
    for (;;) {
        int64_t index = read_number();
        byte_string output = read_bytes();

        write_number(calls[index](output.data));
        write_bytes(output.data, output.len);
        free(output.data);
    }
}
