/* Linked with a static libcrypto. Exits with 2 if the configuration fails to load, and 1 if key generation fails. */

#include <openssl/evp.h>
#include <openssl/provider.h>

int main()
{
    if (!OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, nullptr) || !OSSL_PROVIDER_available(nullptr, "eccgen"))
        return 2;
    return EVP_PKEY_Q_keygen(nullptr, nullptr, "X25519") == nullptr;
}
