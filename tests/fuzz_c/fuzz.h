/* What the targets share. An input is a list of choices, from which they build keys, points and signatures that are
 * valid or nearly so. OpenSSL does the arithmetic. All that is returned here is freed when the input ends. */

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof array / sizeof *array)

/* ---- input.c ---- */

/* Each target defines these. */
void start(void);
void run(void);

/* Each lies alone on the heap, so that a read past its end is caught. */
typedef struct {
    uint8_t *data;
    size_t len;
} Bytes;

extern BN_CTX *scratch;

#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))
_Noreturn void fail(const char *what);

/* Names the case, for its failure or for the count of verdicts that is printed at the end. */
void name_case(const char *curve, const char *operation);
void count_verdict(int is_accepted);

/* A failure prints the latest bytes that were noted under each name. */
#define NOTE(bytes) note(#bytes, bytes)
void note(const char *name, Bytes bytes);

#define OWN(type, object) ((type *)own(object, (void (*)(void *))type##_free))
void *own(void *object, void (*release)(void *));

/* A number below `count`, which is at most 65,536. It is 0 once the input is used up. */
unsigned choose(unsigned count);
int rarely(void);

Bytes zeros(size_t len);
Bytes copy_of(const void *data, size_t len);
Bytes joined(Bytes first, Bytes second);
Bytes reversed(Bytes bytes);
Bytes any_bytes(size_t len);

/* Mostly the same bytes. */
Bytes edited(Bytes bytes);
Bytes edited_at_same_length(Bytes bytes);

/* ---- material.c ---- */

typedef enum { ECDSA, GOST, SM2, XDH, EDDSA } Scheme;

typedef struct {
    const char *identifier, *name; /* In C, and in OpenSSL. */
    const char *oid;
    Scheme scheme;
    size_t raw_bytes;              /* Of an X or Ed key. */
    const char *numbers[9];        /* p, a, b, G, q, h, and the s and t of the map to the curve's own model. */
    BIGNUM *p, *q, *h, *s, *t;
    size_t field_bytes, scalar_bytes;
    EC_GROUP *group;
} Curve;

typedef struct {
    Bytes pub, sig, msg;
} Claim;

extern Curve curves[];
extern const size_t curve_count;
void load_curves(void);

BIGNUM *from_bytes(Bytes bytes);
Bytes to_bytes(const BIGNUM *number, size_t len); /* Modulo 256^len. */
BIGNUM *times(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus);
BIGNUM *over(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus); /* 0 if b is. */
BIGNUM *minus(const BIGNUM *a, const BIGNUM *b, const BIGNUM *modulus);

/* [base]G + [k]point. Either term may be NULL. */
EC_POINT *combination(const Curve *curve, const BIGNUM *base, const BIGNUM *k, const EC_POINT *point);
BIGNUM *x_of(const Curve *curve, const EC_POINT *point); /* 0 at infinity. */
Bytes encoding_of(const Curve *curve, const EC_POINT *point, point_conversion_form_t form);

/* NULL unless OpenSSL reads a finite point, and the form is not hybrid. */
EC_POINT *decoded(const Curve *curve, Bytes encoding);
int is_scalar(const Curve *curve, const BIGNUM *number);

BIGNUM *any_number(const Curve *curve);
EC_POINT *any_point(const Curve *curve);
Bytes any_encoding(const Curve *curve, const EC_POINT *point);
Bytes any_xdh_peer(const Curve *curve);
Claim any_claim(const Curve *curve, Scheme scheme); /* The signature is r and then s, or that of EdDSA. */
Bytes der_of(Bytes rs);
