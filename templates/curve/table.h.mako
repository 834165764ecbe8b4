<%!
    from eccgen.codegen.text import literal, vector_literal
%>\
<%
    comb, shape = backend.comb, backend.comb.shape
    v = backend.machine.prefix
    COMB = v.upper() + "COMB"
    row = f"({shape.lanes} i + lane)" if shape.lanes > 1 else "i"
%>\
/* ${notice} */

#define ${COMB}_WIDTH ${shape.width}
#define ${COMB}_PASSES ${shape.passes}
#define ${COMB}_STEPS ${shape.steps}
#define ${COMB}_ENTRIES ${shape.entries}

/* ${v}comb[i][j] = (2j + 1) 2^(${shape.width * shape.passes} ${row}) G/2, as (${", ".join(comb.members)}). ${comb.size} bytes. */
static const ${v}affine ${v}comb[${COMB}_STEPS][${COMB}_ENTRIES] = {
% for step in comb.table:
{
% for entry in step:
% if shape.lanes > 1:
{${",\n ".join("{{" + ",\n   ".join(vector_literal(limb, v) for limb in member.limbs) + "}}" for member in entry)}},
% else:
{${", ".join("{{" + ", ".join(literal(limb) for limb, in member.limbs) + "}}" for member in entry)}},
% endif
% endfor
},
% endfor
};
