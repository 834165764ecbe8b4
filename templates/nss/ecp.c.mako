<%! from textwrap import fill %>\
/* ${notice} */

/* ${name} for freebl. */

#ifdef FREEBL_NO_DEPEND
#include "../stubs.h"
#endif

#include "ecl-priv.h"
#include "eccgen/eccgen_wipe.h"

#define CURVE_BYTES ${curve.field_bytes} /* Of a coordinate, and of a scalar. */
#define CURVE_POINT_BYTES (1 + 2 * CURVE_BYTES)
#define CURVE_NAME ECCurve_NIST_P${curve.p.bit_length()}
#define CURVE_METHOD(function) ec_${name}_${"##"}function
#define CURVE_GROUP_SETTER ec_group_set_${name}
#define CORE(function) ${api}_${"##"}function

static const uint8_t curve_order[CURVE_BYTES] = {
${fill(", ".join(f"{byte:#04x}" for byte in curve.order.to_bytes(curve.field_bytes)), 76, initial_indent="    ", subsequent_indent="    ")}
};

#include "eccgen/ecmethod.h"
#ifdef ECL_BITS /* It left with ECGroup, in NSS 3.101. */
#include "eccgen/ecgroup.h"
#endif

/* Last, so that its short names meet none of NSS's headers. */
#include "eccgen/${source}"
