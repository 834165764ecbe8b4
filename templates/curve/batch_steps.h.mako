<%def name="each()" filter="trim">
for (j = jobs; j < jobs + count; j++)
</%def>\
<%def name="signatures(scheme, operands, divisor=None)">\
<% length = "" if scheme == "sm2" else ", item->msg_len" %>\
static int ${scheme}_start(job *j, const eccgen_item *item)
{
    if (${"!sm2_takes_key(item->priv) || " * (scheme == "sm2")}!sc_decode(&j->d, item->priv))
        return 0;
    ${scheme}_read_digest(&j->e, item->msg${length});
    return 1;
}

static int ${scheme}_sign_start(job *j, const eccgen_item *item)
{
    return ${scheme}_start(j, item) && draw_nonce(j, &${scheme});
}

static int ${scheme}_sign_with_nonce_start(job *j, const eccgen_item *item)
{
    return ${scheme}_start(j, item) && sc_decode(&j->base, item->nonce);
}

static void ${scheme}_sign_finish(job *jobs, size_t count)
{
    job *j;
    sc x;

    jobs_multiply_to_wire(jobs, count, OF_BASE);
% if divisor:
    ${each()}
        ${divisor};
    jobs_invert_sc(jobs, count);
% endif
    ${each()} {
        wire_x_mod_order(&x, &j->point);
        if (${scheme}_respond(j->item->out, ${operands}))
            j->item->status = ECCGEN_OK;
    }
}

static int ${scheme}_verify_start(job *j, const eccgen_item *item)
{
    equation claim;

    return ${scheme}_read_equation(&claim, item->sig, item->pub, item->pub_len, item->msg${length}) == ECCGEN_OK
           && take_equation(j, &claim);
}
</%def>\
/* ${notice} */

/* Each operation of a batch, from the pieces of its single call. `start` reads one item and returns whether it
 * gets a lane. `finish` takes all that do, and sets their status. An item that either step passes over, such as a
 * bad one, is left with its inputs intact for the single call, which thus decides what it fails with. */

#if ${backend.definition.macro}

static int public_key_start(job *j, const eccgen_item *item)
{
    return sc_decode(&j->base, item->priv);
}

static int keypair_start(job *j, const eccgen_item *item)
{
    return draw_key(item->out_priv) && sc_decode(&j->base, item->out_priv);
}

static void encode_points(job *jobs, size_t count, int terms)
{
    job *j;

    jobs_multiply_to_wire(jobs, count, terms);
    ${each()} {
        wire_encode(j->item->out, &j->point);
        j->item->status = ECCGEN_OK;
    }
}

static void public_key_finish(job *jobs, size_t count)
{
    encode_points(jobs, count, OF_BASE);
}

static int ecdh_start(job *j, const eccgen_item *item)
{
    return ecdh_read(&j->scalar, &j->point, item->priv, item->pub, item->pub_len) == ECCGEN_OK;
}

static void ecdh_finish(job *jobs, size_t count)
{
    job *j;

    jobs_multiply_to_wire(jobs, count, OF_POINT);
    ${each()} {
        wire_encode_x(j->item->out, &j->point);
        j->item->status = ECCGEN_OK;
    }
}

/* The first attempt at a hedged nonce. A nonce of 0 is thrown away, so it may show. */
static int draw_nonce(job *j, const signer *scheme)
{
    hedge source;

    return hedge_start(&source, scheme, j->item->priv, &j->e) && hedge_nonce(&j->base, &source, 0)
           && !declassify(sc_is_zero(&j->base));
}

static int take_equation(job *j, const equation *claim)
{
    j->point = claim->pub;
    j->e = claim->x;
    j->base = claim->u1;
    j->d = claim->u2;
    j->divisor = claim->divisor;
    return 1;
}

/* For equations without a divisor. */
static void plain_verify_finish(job *jobs, size_t count)
{
    job *j;

    ${each()}
        sc_store(&j->scalar, &j->d);
    jobs_multiply(jobs, count, OF_BASE | OF_POINT);
    ${each()}
        j->item->status = pt_x_matches_vartime(&j->point, &j->e) ? ECCGEN_OK : ECCGEN_BAD_SIGNATURE;
}

static void verify_finish(job *jobs, size_t count)
{
    job *j;

    jobs_invert_sc(jobs, count);
    ${each()} {
        sc_mul(&j->base, &j->base, &j->divisor);
        sc_mul(&j->d, &j->d, &j->divisor);
    }
    plain_verify_finish(jobs, count);
}

${signatures("ecdsa", "&j->d, &j->e, &x, &j->divisor", "j->divisor = j->base")}
% if "sm2" in curve.schemes:
${signatures("sm2", "&j->e, &j->base, &x, &j->divisor", "sc_add(&j->divisor, &j->d, &sc_one)")}
% endif
% if "gost" in curve.schemes:
${signatures("gost", "&j->d, &j->e, &j->base, &x")}
static int gost_vko_start(job *j, const eccgen_item *item)
{
    return gost_vko_read(&j->scalar, &j->point, item->priv, item->pub, item->pub_len, item->msg, item->msg_len)
           == ECCGEN_OK;
}

static void gost_vko_finish(job *jobs, size_t count)
{
    encode_points(jobs, count, OF_POINT);
}

% endif
% if "xdh" in curve.schemes:
static int xdh_read_key(job *j, const uint8_t *priv)
{
    uint8_t scalar[FIELD_BYTES];

    clamp(scalar, priv);
    sc_reduce(&j->base, scalar, FIELD_BYTES, 0);
    return 1;
}

static int xdh_public_key_start(job *j, const eccgen_item *item)
{
    return xdh_read_key(j, item->priv);
}

static int xdh_keypair_start(job *j, const eccgen_item *item)
{
    return eccgen_host_random(item->out_priv, FIELD_BYTES) && xdh_read_key(j, item->out_priv);
}

static void xdh_encode_all(job *jobs, size_t count)
{
    job *j;

    jobs_invert_fe(jobs, count);
    ${each()}
        j->item->status = xdh_write(j->item->out, &j->point.X, &j->point.Z);
}

static void xdh_public_key_finish(job *jobs, size_t count)
{
    job *j;

    jobs_multiply(jobs, count, OF_BASE);
    ${each()}
        pt_map_to_montgomery(&j->point.X, &j->point.Z, &j->point.Y, &j->point.Z);
    xdh_encode_all(jobs, count);
}

static int xdh_start(job *j, const eccgen_item *item)
{
    xdh_read(&j->scalar, &j->point.X, item->priv, item->pub);
    return 1;
}

static void xdh_finish(job *jobs, size_t count)
{
    jobs_run_ladder(jobs, count);
    xdh_encode_all(jobs, count);
}

% endif
% if "eddsa" in curve.schemes:
static int eddsa_read_seed(job *j, const uint8_t *seed)
{
    eddsa_key key;

    if (!eddsa_hash_seed(&key, seed))
        return 0;
    sc_reduce(&j->base, key.scalar, FIELD_BYTES, 0);
    return 1;
}

static int eddsa_public_key_start(job *j, const eccgen_item *item)
{
    return eddsa_read_seed(j, item->priv);
}

static int eddsa_keypair_start(job *j, const eccgen_item *item)
{
    return eccgen_host_random(item->out_priv, EDDSA_BYTES) && eddsa_read_seed(j, item->out_priv);
}

static void eddsa_multiply_and_normalize(job *jobs, size_t count, int terms)
{
    job *j;

    jobs_multiply(jobs, count, terms);
    jobs_invert_fe(jobs, count);
    ${each()}
        eddsa_scale(&j->point);
}

static void eddsa_public_key_finish(job *jobs, size_t count)
{
    job *j;

    eddsa_multiply_and_normalize(jobs, count, OF_BASE);
    ${each()} {
        eddsa_encode(j->item->out, &j->point);
        j->item->status = ECCGEN_OK;
    }
}

static int eddsa_frame_item(job *j, const eccgen_item *item)
{
    return eddsa_frame_message(&j->frame, item->msg, item->msg_len, item->form, item->context, item->context_len)
           == ECCGEN_OK;
}

static int eddsa_sign_start(job *j, const eccgen_item *item)
{
    return eddsa_frame_item(j, item) && eddsa_nonce(&j->base, &j->frame, item->priv) == ECCGEN_OK;
}

static void eddsa_sign_finish(job *jobs, size_t count)
{
    job *j;

    eddsa_multiply_and_normalize(jobs, count, OF_BASE);
    ${each()}
        if (eddsa_respond(j->item->out, &j->frame, j->item->priv, &j->base, &j->point))
            j->item->status = ECCGEN_OK;
}

static int eddsa_verify_start(job *j, const eccgen_item *item)
{
    eddsa_read_y(&j->point, item->pub);
    return eddsa_frame_item(j, item)
           && eddsa_read_scalars_vartime(&j->base, &j->scalar, &j->frame, item->sig, item->pub) == ECCGEN_OK;
}

static void eddsa_verify_finish(job *jobs, size_t count)
{
    job *j;

    jobs_root_power(jobs, count);
    ${each()} {
        if (!eddsa_recover_x_vartime(&j->point, j->item->pub)) {
            j->item->status = ECCGEN_BAD_POINT;
            pt_set_identity(&j->point);
        }
        pt_negate(&j->point, &j->point);
    }
    eddsa_multiply_and_normalize(jobs, count, OF_BASE | OF_POINT);
    ${each()}
        if (j->item->status != ECCGEN_BAD_POINT)
            j->item->status = eddsa_verdict_vartime(j->item->sig, &j->point);
}

% endif
#endif
