## The part of kat.c that runs the batch calls.
<% batches = [(curve, each) for curve in operations for each in operations[curve].values() if each.batch_finish] %>\
#ifdef ECCGEN_BATCH_LANES

/* Fills all lanes once, and then more than half of them. */
enum { FULL_AND_PARTIAL = ECCGEN_BATCH_LANES + ECCGEN_BATCH_LANES / 2 + 1 };

/* What an item needs besides its vector. */
typedef struct {
    vector *source;
    output_buffer output;
% for curve, operation in batches:
%   for variable, structure in operation.structures.items():
    eccgen_${curve.identifier}_${structure.name} ${curve.identifier}_${operation.name}_${variable};
%   endfor
% endfor
} item_storage;

/* Sets the item's members from the vector. Returns its batch function, or NULL if the operation has none. */
static eccgen_batch *prepare_item(eccgen_item *item, item_storage *storage, vector *v)
{
    word *arg = v->arg;

    memset(item, 0, sizeof *item);
    item->status = UNSUPPORTED;
    storage->source = v;
    reset_output(&storage->output);
% for curve, operation in batches:
<% api, prefix = f"eccgen_{curve.identifier}", f"storage->{curve.identifier}_{operation.name}_" %>\
    if (is(v->curve, "${curve.identifier}") && is(v->operation, "${operation.name}") && v->arg_count == ${len(operation.inputs)}) {
%   for variable, structure in operation.structures.items():
        ${api}_${structure.constructor}(&${prefix}${variable}, ${bind_input(curve, operation, structure.source)[0]});
%   endfor
%   for member, value in zip(operation.item_members, list_arguments(curve, operation, prefix), strict=True):
        item->${member} = ${value};
%   endfor
        return ${api}_${operation.name}_batch;
    }
% endfor
    return NULL;
}

/* Runs one batch of item_count items, which take the group's vectors in turn. */
static void check_batch(vector **group, size_t group_size, size_t item_count)
{
    eccgen_item *items = allocate(item_count * sizeof *items);
    item_storage *storage = allocate(item_count * sizeof *storage);
    eccgen_batch *batch = NULL;
    int status, first_failure = ECCGEN_OK;
    char context[80];
    size_t i;

    for (i = 0; i < item_count; i++)
        batch = prepare_item(&items[i], &storage[i], group[i % group_size]);
    if (batch != NULL) {
        status = batch(items, item_count);
        for (i = 0; i < item_count; i++) {
            sprintf(context, " as item %lu of a batch of %lu", (unsigned long)i, (unsigned long)item_count);
            compare(storage[i].source, context, storage[i].source->expected, outcome(&storage[i].output, items[i].status));
            if (first_failure == ECCGEN_OK)
                first_failure = items[i].status;
        }
        compare(group[0], " in a batch's return value", get_status_name(first_failure), get_status_name(status));
    }
    free(items);
    free(storage);
}

/* Each operation's vectors run together, failures among successes. A failing item may leave its lane to the
 * next, so the successes then run alone, in batches of each shape. */
static void check_batches(vector **vectors, size_t vector_count)
{
    static const size_t item_counts[] = {1, ECCGEN_BATCH_LANES, FULL_AND_PARTIAL};
    vector **group = allocate(vector_count * sizeof *group);
    size_t first, i;

    for (first = 0; first < vector_count; first++) {
        size_t group_size = 0, success_count = 0;

        if (vectors[first]->is_grouped)
            continue;
        for (i = first; i < vector_count; i++) {
            if (is(vectors[i]->curve, vectors[first]->curve) && is(vectors[i]->operation, vectors[first]->operation) &&
                vectors[i]->arg_count == vectors[first]->arg_count) {
                vectors[i]->is_grouped = 1;
                group[group_size++] = vectors[i];
            }
        }
        check_batch(group, group_size, group_size > FULL_AND_PARTIAL ? group_size : FULL_AND_PARTIAL);
        for (i = 0; i < group_size; i++)
            if (strchr(group[i]->expected, '_') == NULL) /* The name of each failure has one. */
                group[success_count++] = group[i];
        for (i = 0; success_count > 0 && i < sizeof item_counts / sizeof *item_counts; i++)
            check_batch(group, success_count, item_counts[i]);
    }
    free(group);
}

/* A batch that draws randomness has no known answer, so another batch, which has, confirms its results. */
typedef struct {
    const char *name;
    size_t pub_len;
    eccgen_batch *keypair, *sign; /* sign is NULL if keypair is under test. */
    eccgen_batch *confirm;        /* Verifies the signatures, or computes the public keys again. */
} random_batch;

static int is_consistent(const random_batch *batch)
{
    static struct {
        uint8_t priv[MAX_OUTPUT], pub[MAX_OUTPUT], result[MAX_OUTPUT], digest[32];
    } buffers[FULL_AND_PARTIAL];
    eccgen_item items[FULL_AND_PARTIAL];
    int ok, i;

    memset(items, 0, sizeof items);
    memset(buffers, 0, sizeof buffers);
    for (i = 0; i < FULL_AND_PARTIAL; i++) {
        memset(buffers[i].digest, i + 1, sizeof buffers[i].digest);
        items[i].priv = items[i].out_priv = buffers[i].priv;
        items[i].pub = items[i].out = buffers[i].pub;
        items[i].pub_len = batch->pub_len;
        items[i].msg = buffers[i].digest;
        items[i].msg_len = sizeof buffers[i].digest;
    }
    ok = batch->keypair(items, FULL_AND_PARTIAL) == ECCGEN_OK;
    for (i = 0; i < FULL_AND_PARTIAL; i++)
        items[i].sig = items[i].out = buffers[i].result;
    ok = ok && (batch->sign == NULL || batch->sign(items, FULL_AND_PARTIAL) == ECCGEN_OK);
    ok = ok && batch->confirm(items, FULL_AND_PARTIAL) == ECCGEN_OK;
    for (i = 0; ok && batch->sign == NULL && i < FULL_AND_PARTIAL; i++)
        ok = memcmp(buffers[i].result, buffers[i].pub, batch->pub_len) == 0;
    return ok;
}

/* Returns the number of batch functions that fail. */
static int check_random_batches(void)
{
    static const random_batch batches[] = {
% for curve, name, pub_len, functions in random_batches:
        {"${curve} ${name}", ${pub_len},
         ${", ".join(f"eccgen_{curve}_{function}_batch" if function else "NULL" for function in functions)}},
% endfor
        {NULL, 0, NULL, NULL, NULL}
    };
    const random_batch *batch;
    int failure_count = 0;

    for (batch = batches; batch->name != NULL; batch++) {
        if (!is_consistent(batch)) {
            failure_count++;
            printf("%s: a batch of %d fails, or its results are not confirmed\n", batch->name, FULL_AND_PARTIAL);
        }
    }
    return failure_count;
}

#endif
