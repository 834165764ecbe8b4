<%namespace name="secret" file="/schemes/exports.mako"/>\
<%! import re %>\
## Exports eccgen_crypto_`name`, whose work is the function `name`.
<%def name="export(name, parameters)" filter="trim">
<%
    declarations = parameters.split(", ")
    arguments = ", ".join(re.search(r"(\w+)(\[.*\])?$", each)[1] for each in declarations)
    result = f"eccgen_close_gap({name}({arguments}), &gap)"
%>
${secret.export_with_wipe(f"eccgen_crypto_{name}", name, declarations, arguments, result, "wipe_after_call")}
</%def>
