<%!
    from eccgen.codegen.variables import limb_places
%>\
/* Calls each ${machine.name} routine on the limbs in one file, and writes the limbs of its results to another. */

#include <stdio.h>
#include <stdlib.h>

#define NUM_BITS ${plan.number_bits}

#include "eccgen_word.h"
#include "eccgen_number.h"
#include "eccgen_divsteps.h"
% if machine.prefix:
#include "eccgen_${machine.name}.h"
% endif
#include "arithmetic_${machine.name}.h"

#define LIMB_BYTES ${machine.lane_count * machine.word_bits // 8}
#define POISON 0xa5

static FILE *operands, *results;

OUTLINE void insist(int holds, const char *otherwise)
{
    if (!holds) {
        fputs(otherwise, stderr);
        exit(1);
    }
}

OUTLINE void get(void *limb)
{
    insist(fread(limb, LIMB_BYTES, 1, operands) == 1, "cannot read an operand\n");
}

OUTLINE void put(const void *limb)
{
    insist(fwrite(limb, LIMB_BYTES, 1, results) == 1, "cannot write a result\n");
}

% for subject in subjects:
${machine.prefix.upper()}OUTLINE void run_${subject.routine.name}(int overlap)
{
% for name, type_name in subject.types.items():
    ${type_name} own_${name}, *${name} = &own_${name};
% endfor

% for name in subject.types:
    memset(${name}, POISON, sizeof *${name});
% endfor
    (void)overlap;
% for number, (output, source) in enumerate(subject.overlaps[1:], 1):
    if (overlap == ${number})
        ${output} = ${source};
% endfor
% for place in limb_places(subject.routine.inputs):
    get(&${place});
% endfor
    ${subject.routine.name}(${", ".join(subject.types)});
% for place in limb_places(subject.routine.outputs):
    put(&${place});
% endfor
}

% endfor
int main(int argc, char **argv)
{
    int i;

% if machine.prefix:
    insist(cpu_has_${machine.name}(), "this CPU cannot run the ${machine.name} code\n");
% endif
    insist(argc == 3, "usage: routines OPERANDS RESULTS\n");
    operands = fopen(argv[1], "rb");
    results = fopen(argv[2], "wb");
    insist(operands && results, "cannot open the files\n");
% for subject in subjects:
    for (i = 0; i < ${len(subject.cases) * len(subject.overlaps)}; i++)
        run_${subject.routine.name}(i % ${len(subject.overlaps)});
% endfor
    return fclose(results) != 0;
}
