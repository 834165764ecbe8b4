/* Prints which curves and TLS groups work. A module must not change a line. */

#include <openssl/ec.h>
#include <openssl/ssl.h>
#include <stdio.h>

#define COUNT(array) (sizeof array / sizeof *array)

static EVP_PKEY *generate(int nid)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(EVP_PKEY_EC, NULL);
    EVP_PKEY *key = NULL;

    if (EVP_PKEY_keygen_init(context) > 0 && EVP_PKEY_CTX_set_ec_paramgen_curve_nid(context, nid) > 0)
        EVP_PKEY_keygen(context, &key);
    return key;
}

static void show_curve(int nid)
{
    EVP_PKEY *key = generate(nid);
    EVP_PKEY_CTX *context = key != NULL ? EVP_PKEY_CTX_new(key, NULL) : NULL;
    unsigned char digest[32] = {1}, out[200];
    size_t sig_len = sizeof out, secret_len = sizeof out;
    int signs = context != NULL && EVP_PKEY_sign_init(context) > 0
        && EVP_PKEY_sign(context, out, &sig_len, digest, sizeof digest) > 0
        && EVP_PKEY_verify_init(context) > 0 && EVP_PKEY_verify(context, out, sig_len, digest, sizeof digest) > 0;
    int agrees = context != NULL && EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, key) > 0
        && EVP_PKEY_derive(context, out, &secret_len) > 0;

    printf("%s ECDSA %d\n%s ECDH %d\n", OBJ_nid2sn(nid), signs, OBJ_nid2sn(nid), agrees);
}

/* In memory. The client offers one group, and the server has that one or those of its configuration. */
static int shakes_hands(SSL_CTX *context, const char *group, int version, int is_default)
{
    SSL *client = SSL_new(context), *server = SSL_new(context);
    BIO *near, *far;
    int done = 0;

    if (!SSL_set1_groups_list(client, group) || !(is_default || SSL_set1_groups_list(server, group)))
        return 0;
    SSL_set_max_proto_version(client, version);
    BIO_new_bio_pair(&near, 0, &far, 0);
    SSL_set_bio(client, near, near);
    SSL_set_bio(server, far, far);
    for (int flight = 0; flight < 4 && done < 2; flight++) {
        done = SSL_connect(client) == 1;
        done += SSL_accept(server) == 1;
    }
    return done == 2;
}

static void show_group(SSL_CTX *context, const char *group)
{
    printf("%s TLS-1.2 %d\n", group, shakes_hands(context, group, TLS1_2_VERSION, 0));
    printf("%s TLS-1.3 %d\n", group, shakes_hands(context, group, TLS1_3_VERSION, 0));
    printf("%s by-default %d\n", group, shakes_hands(context, group, TLS1_3_VERSION, 1));
}

/* The arguments are an RSA certificate, its key, and the groups that are no curve of the EC key type. */
int main(int argc, char **argv)
{
    SSL_CTX *context = SSL_CTX_new(TLS_method());
    EC_builtin_curve curves[200];
    size_t count = EC_get_builtin_curves(curves, COUNT(curves));

    SSL_CTX_set_security_level(context, 0);
    if (!SSL_CTX_use_certificate_file(context, argv[1], SSL_FILETYPE_PEM)
        || !SSL_CTX_use_PrivateKey_file(context, argv[2], SSL_FILETYPE_PEM)
        || !SSL_CTX_set_cipher_list(context, "ECDHE"))
        return 1;
    for (size_t i = 0; i < count; i++) {
        show_curve(curves[i].nid);
        show_group(context, OBJ_nid2sn(curves[i].nid));
    }
    for (int i = 3; i < argc; i++)
        show_group(context, argv[i]);
    return 0;
}
