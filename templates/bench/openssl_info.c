/* Prints the version and the engines directory of the libcrypto that -lcrypto selects, one on each line. */

#include <stdio.h>

#include <openssl/crypto.h>

int main(void)
{
    const char *engines_directory = OPENSSL_info(OPENSSL_INFO_ENGINES_DIR);

    printf("%s\n%s\n", OpenSSL_version(OPENSSL_VERSION_STRING), engines_directory ? engines_directory : "");
    return 0;
}
