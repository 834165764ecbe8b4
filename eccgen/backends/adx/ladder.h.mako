<%page args="backend"/>\
<%namespace name="loops" file="/curve/loops.mako"/>\
${loops.scalar_ladder("x")}
/* As run_ladder, but it gives only P2. */
XOUTLINE void adx_run_ladder(ladder *r, const num *k, const fe *u)
{
    xladder pair;
    xfe difference;

    /* u is affine, so it must lose the factor that projective coordinates may keep. */
    xfe_from_fe(&difference, u);
    xfe_enter(&difference, &difference);
% for name in ("X2", "Z2", "X3", "Z3"):
    xfe_from_fe(&pair.${name}, &r->${name});
% endfor
    xrun_ladder(&pair, k, &difference);
    fe_from_xfe(&r->X2, &pair.X2);
    fe_from_xfe(&r->Z2, &pair.Z2);
}
