/* ${notice} */

#ifndef ENGINE_H
#define ENGINE_H

#define OPENSSL_SUPPRESS_DEPRECATED

#include "module.h"

#if defined(OPENSSL_NO_ENGINE) || OPENSSL_FROM(4, 0)
#error "This OpenSSL has no ENGINEs. Generate with --target provider."
#endif

#include <openssl/engine.h>

/* Whether the default properties hold fips=yes. The module is not validated, so it then serves nothing. */
#if OPENSSL_FROM(3, 0)
#define IS_FIPS_ENABLED() EVP_default_properties_is_fips_enabled(NULL)
#else
#define IS_FIPS_ENABLED() FIPS_mode()
#endif

/* Each gives the ENGINE its methods, unless it would serve nothing with them. */
int bind_ec(ENGINE *engine);
int bind_ecx(ENGINE *engine);

/* Has libsodium serve X25519 and Ed25519, if the build asked for it. */
int use_libsodium(void);

#endif
