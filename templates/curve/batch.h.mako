<%!
    from eccgen.plan.stack_use import BATCH_KERNELS, get_kernel
    from eccgen.schemes import get_batch_operations
%>\
<% backend = plan.batch_backend %>\
/* ${notice} */

/* The exported batches. The single call does each item that the lanes have not done. */

#define UNDECIDED (-1)
#define HAVE_LANES ${backend.definition.macro if backend else 0}

typedef struct {
    int (*single)(const eccgen_item *item);
#if HAVE_LANES
    int (*start)(job *j, const eccgen_item *item);
    void (*finish)(job *jobs, size_t count);
    void (*wipe_stack)(void);
#endif
} batch_operation;

#if HAVE_LANES
#define IN_LANES(start, finish, wipe_stack) start, finish, wipe_stack

/* Fewer items than this are done sooner by single calls. */
#define MIN_LANES 4

OUTLINE void batch_in_lanes(const batch_operation *operation, eccgen_item *items, size_t count)
{
    job jobs[BATCH_LANES];
    size_t next = 0, filled;

    while (count - next >= MIN_LANES) {
        for (filled = 0; filled < BATCH_LANES && next < count; next++) {
            jobs[filled].item = &items[next];
            if (operation->start(&jobs[filled], &items[next]))
                filled++;
        }
        if (filled > 0)
            operation->finish(jobs, filled);
    }
}

OUTLINE int run_in_lanes(const batch_operation *operation, eccgen_item *items, size_t count)
{
    eccgen_stack_gap gap;

    batch_in_lanes(operation, items, count);
    return eccgen_close_gap(ECCGEN_OK, &gap);
}

% for kernel in BATCH_KERNELS if backend else ():
ECCGEN_DEFINE_STACK_WIPE(wipe_${kernel}, ${stack_use.vector[kernel]})
% endfor
#else
#define IN_LANES(start, finish, wipe_stack)
#endif

static int batch_run(const batch_operation *operation, eccgen_item *items, size_t count)
{
    int first_failure = ECCGEN_OK;
    size_t i;

    for (i = 0; i < count; i++)
        items[i].status = UNDECIDED;
% if backend:
#if HAVE_LANES
    if (count >= MIN_LANES && cpu_has_${backend.machine.name}()) {
        run_in_lanes(operation, items, count);
        operation->wipe_stack();
    }
#endif
% endif
    for (i = 0; i < count; i++) {
        if (items[i].status == UNDECIDED)
            items[i].status = operation->single(&items[i]);
        if (first_failure == ECCGEN_OK)
            first_failure = items[i].status;
    }
    return first_failure;
}
% for name, operation in get_batch_operations(curve).items():

static int ${name}_single(const eccgen_item *item)
{
    return ${api}_${name}(${", ".join("item->" + member for member in operation.item_members)});
}

int ${api}_${name}_batch(eccgen_item *items, size_t count)
{
    static const batch_operation operation = {
        ${name}_single,
        IN_LANES(${name}_start, ${operation.batch_finish}_finish, wipe_${get_kernel(f"{name}_batch")})
    };

    return batch_run(&operation, items, count);
}
% endfor
