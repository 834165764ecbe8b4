<%page args="backend"/>\
<%namespace name="loops" file="/curve/loops.mako"/>\
/* Each point has one half of the lanes. */
VINLINE void pk_ladder_swap(pk_ladder *r, word mask)
{
    static const vword lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    vword sources = vxor(lanes, vbroadcast(mask & (VLANES / 2)));

% for i in range(len(backend.fe.stored.box)):
    r->v[${i}] = vpermute1(0xff, sources, r->v[${i}]);
% endfor
}

${loops.ladder("pk_run_ladder", "pk_ladder", "v")}
/* As run_ladder, but it gives only P2. */
VOUTLINE void ifma_run_ladder(ladder *r, const num *k, const fe *u)
{
    const fe *inputs[4];
    fe *outputs[2];
    vfe spread, difference;
    pk_ladder packed;

    /* u is affine, so it must lose the factor that projective coordinates may keep. */
    inputs[0] = inputs[1] = inputs[2] = inputs[3] = u;
    vfe_gather(&difference, inputs);
    vfe_enter(&difference, &difference);

    inputs[0] = outputs[0] = &r->X2;
    inputs[1] = outputs[1] = &r->Z2;
    inputs[2] = &r->X3;
    inputs[3] = &r->Z3;
    vfe_gather(&spread, inputs);
    pk_ladder_load(&packed, &spread, &difference);
    pk_run_ladder(&packed, k, &difference);
    pk_ladder_store(&spread, &packed);
    vfe_scatter(outputs, 2, &spread);
}
