<% names = model.coordinates %>\
<%def name="invert_jobs(f, member)">\
/* Inverts each job's ${member} at the cost of one inversion, by Montgomery's trick. A 0 stays 0, and spoils no other. */
OUTLINE void jobs_invert_${f}(job *jobs, size_t count)
{
    ${f} before[BATCH_LANES], product = ${f}_one;
    word is_zero[BATCH_LANES];
    size_t i;

    for (i = 0; i < count; i++) {
        is_zero[i] = ${f}_is_zero(&jobs[i].${member});
        ${f}_select(&jobs[i].${member}, &${f}_one, is_zero[i]);
        before[i] = product;
        ${f}_mul(&product, &product, &jobs[i].${member});
    }
    ${f}_invert(&product, &product);
    while (i-- > 0) {
        ${f}_mul(&before[i], &before[i], &product);
        ${f}_mul(&product, &product, &jobs[i].${member});
        ${f}_select(&before[i], &${f}_zero, is_zero[i]);
        jobs[i].${member} = before[i];
    }
}
</%def>\
/* ${notice} */

/* The work that the items of a batch share: multiplications in lanes, and inversions. */

#if ${backend.definition.macro}

/* An item on its way. Each operation uses the members that it needs. */
typedef struct {
    eccgen_item *item;
    pt point;
    sc base;    /* The multiple of G. */
    num scalar; /* The multiple of the point. */
    sc d, e, divisor;
% if "eddsa" in curve.schemes:
    eddsa_frame frame;
% endif
} job;

${invert_jobs("fe", "point.Z")}
${invert_jobs("sc", "divisor")}
enum { OF_BASE = 1, OF_POINT = 2 };

/* point = [base]G + [scalar]point, or one of the two terms. Idle lanes compute on zeros. */
OUTLINE void jobs_multiply(job *jobs, size_t count, int terms)
{
    lane_numbers point[${len(names)}], base, scalar;
    num plain;
    sc twice;
    size_t i;

    memset(point, 0, sizeof point);
    base = scalar = point[0];
    for (i = 0; i < count; i++) {
        if (terms & OF_BASE) {
            sc_add(&twice, &jobs[i].base, &jobs[i].base);
            sc_store(&plain, &twice);
            lane_put(&base, i, &plain);
        }
        if (terms & OF_POINT) {
            lane_put(&scalar, i, &jobs[i].scalar);
% for i, name in enumerate(names):
            lane_put_fe(&point[${i}], i, &jobs[i].point.${name});
% endfor
        }
    }
    lanes_combine(point, terms & OF_BASE ? &base : NULL, terms & OF_POINT ? &scalar : NULL);
    for (i = 0; i < count; i++) {
% for i, name in enumerate(names):
        lane_get_fe(&jobs[i].point.${name}, &point[${i}], i);
% endfor
    }
}

/* The same, and then each point is as wire_encode takes it. */
STATIC void jobs_multiply_to_wire(job *jobs, size_t count, int terms)
{
    size_t i;

    jobs_multiply(jobs, count, terms);
    for (i = 0; i < count; i++)
        pt_to_wire(&jobs[i].point, &jobs[i].point);
    jobs_invert_fe(jobs, count);
}
% if "xdh" in curve.schemes:

/* X/Z = u([scalar]P), where X comes in as u(P). */
OUTLINE void jobs_run_ladder(job *jobs, size_t count)
{
    lane_numbers state[4], u, scalar;
    fe sum, difference;
    size_t i;

    memset(state, 0, sizeof state);
    u = scalar = state[0];
    for (i = 0; i < count; i++) {
        fe_add(&sum, &jobs[i].point.X, &fe_one);
        fe_sub(&difference, &jobs[i].point.X, &fe_one);
        lane_put_fe(&state[0], i, &fe_one);
        lane_put_fe(&state[2], i, &sum);
        lane_put_fe(&state[3], i, &difference);
        lane_put_fe(&u, i, &jobs[i].point.X);
        lane_put(&scalar, i, &jobs[i].scalar);
    }
    state[1] = state[0];
    lanes_run_ladder(state, &u, &scalar);
    for (i = 0; i < count; i++) {
        lane_get_fe(&sum, &state[0], i);
        lane_get_fe(&difference, &state[1], i);
        fe_add(&jobs[i].point.X, &sum, &difference);
        fe_sub(&jobs[i].point.Z, &sum, &difference);
    }
}
% endif
% if "eddsa" in curve.schemes:

/* fe_root_power of each point's T, in place. */
OUTLINE void jobs_root_power(job *jobs, size_t count)
{
    lane_numbers powers;
    size_t i;

    memset(&powers, 0, sizeof powers);
    for (i = 0; i < count; i++)
        lane_put_fe(&powers, i, &jobs[i].point.T);
    lanes_root_power(&powers);
    for (i = 0; i < count; i++) {
        lane_get_fe(&jobs[i].point.T, &powers, i);
        fe_enter(&jobs[i].point.T, &jobs[i].point.T);
    }
}
% endif

#endif
