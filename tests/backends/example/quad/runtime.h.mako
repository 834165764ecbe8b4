/* ${notice} */

/* Vectors of four words: a macro for each operation of the machine, and what the loops need. */

#ifndef ECCGEN_QUAD_H
#define ECCGEN_QUAD_H

#define QUAD_TARGET __attribute__((target("avx2")))
#define QINLINE INLINE QUAD_TARGET
#define QOUTLINE OUTLINE QUAD_TARGET
#define QSTATIC STATIC QUAD_TARGET

#define QLANES 4
#define QALL(x) {x, x, x, x}

typedef word qword __attribute__((vector_size(32)));
typedef signed_word qmask __attribute__((vector_size(32)));

#define qbroadcast(x) ((qword)QALL(x))
#define qzero() qbroadcast(0)
#define qadd(x, y) ((x) + (y))
#define qsub(x, y) ((x) - (y))
#define qmul(x, y) ((x) * (y))
#define qand(x, y) ((x) & (y))
#define qshl(x, bits) ((x) << (bits))
#define qshr(x, bits) ((x) >> (bits))
#define qsar(x, bits) ((qword)((qmask)(x) >> (bits)))
#define qmadlo(x, y, z) ((x) + low((y) * (z), 52))
#define qmask_if_equal(x, y) ((x) == qbroadcast(y))
#define qpointer_barrier(pointer) (pointer)

QOUTLINE qword qmadhi(qword x, qword y, qword z)
{
    size_t lane;

    for (lane = 0; lane < QLANES; lane++)
        x[lane] += narrow(wide_shr(mul(low(y[lane], 52), low(z[lane], 52)), 52));
    return x;
}

/* y in the lanes of the mask, and x in the others. The asm keeps the mask from becoming a branch. */
QINLINE qword qselect(qmask mask, qword x, qword y)
{
    __asm__("" : "+x"(mask));
    return x ^ ((x ^ y) & (qword)mask);
}

INLINE int cpu_has_quad(void)
{
    return __builtin_cpu_supports("avx2");
}

#endif
