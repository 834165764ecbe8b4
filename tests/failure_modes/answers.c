/* Answers each line of a file through EVP. A line is an operation, a key in DER, and two more values in hex. */

#include <openssl/evp.h>
#include <openssl/x509.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const unsigned char *data;
    long len;
} bytes;

static unsigned char out[200];
static size_t out_len;

static bytes next_value(void)
{
    const char *word = strtok(NULL, " \n");
    bytes value = {out, 0};

    if (strcmp(word, "-") != 0)
        value.data = OPENSSL_hexstr2buf(word, &value.len);
    return value;
}

static EVP_PKEY *public_key(bytes der)
{
    return d2i_PUBKEY(NULL, &der.data, der.len);
}

static EVP_PKEY_CTX *private_context(bytes der)
{
    return EVP_PKEY_CTX_new(d2i_AutoPrivateKey(NULL, &der.data, der.len), NULL);
}

static int verify_digest(EVP_PKEY *key, bytes sig, bytes digest)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new(key, NULL);

    return EVP_PKEY_verify_init(context) > 0
        && EVP_PKEY_verify(context, sig.data, sig.len, digest.data, digest.len) == 1;
}

static int verify_message(EVP_PKEY *key, bytes sig, bytes message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    return EVP_DigestVerifyInit(context, NULL, NULL, NULL, key) > 0
        && EVP_DigestVerify(context, sig.data, sig.len, message.data, message.len) == 1;
}

static int derive(EVP_PKEY_CTX *context, EVP_PKEY *peer)
{
    out_len = sizeof out;
    return peer != NULL && EVP_PKEY_derive_init(context) > 0 && EVP_PKEY_derive_set_peer(context, peer) > 0
        && EVP_PKEY_derive(context, out, &out_len) > 0;
}

static int sign_rfc6979(EVP_PKEY_CTX *context, bytes digest, bytes hash_name)
{
    char name[20] = "";

    memcpy(name, hash_name.data, hash_name.len);
    out_len = sizeof out;
    return EVP_PKEY_sign_init(context) > 0 && EVP_PKEY_CTX_ctrl_str(context, "digest", name) > 0
        && EVP_PKEY_CTX_ctrl_str(context, "nonce-type", "1") > 0
        && EVP_PKEY_sign(context, out, &out_len, digest.data, digest.len) > 0;
}

static int answer(const char *operation, bytes key, bytes first, bytes second)
{
    EVP_PKEY *signer;

    out_len = 0;
    if (strcmp(operation, "derive") == 0)
        return derive(private_context(key), public_key(first));
    if (strcmp(operation, "rfc6979") == 0)
        return sign_rfc6979(private_context(key), first, second);
    return (signer = public_key(key)) != NULL
        && (strcmp(operation, "ecdsa") == 0 ? verify_digest : verify_message)(signer, first, second);
}

int main(int argc, char **argv)
{
    static char line[8192];
    FILE *questions = fopen(argv[1], "r");

    if (!OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL))
        return 1;
    while (fgets(line, sizeof line, questions) != NULL) {
        const char *operation = strtok(line, " ");
        bytes key = next_value(), first = next_value(), second = next_value();
        int ok = answer(operation, key, first, second);

        printf(ok ? "yes " : "no");
        for (size_t i = 0; ok && i < out_len; i++)
            printf("%02x", out[i]);
        printf("\n");
    }
    return 0;
}
