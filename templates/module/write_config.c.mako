<%
    groups = "".join(f":{key_type.curve.name}" for key_type in new_types if key_type.code_point)
%>\
/* ${notice} */

/* Prints the openssl.cnf for the module at argv[1]. It includes the system's configuration: argv[2] if that is not
 * empty, or else the default one of the libcrypto that this program links.
 *
 * OpenSSL runs one initialization section, and the syntax cannot name a section indirectly. So this program reads
 * the system's section names, and prints references to their values, which OpenSSL resolves on every load. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <openssl/conf.h>
#include <openssl/err.h>
#include <openssl/x509.h>

/* OpenSSL discards a whole list if one of its groups is unavailable, unless that has the `?` of 3.3 and later. */
#if OPENSSL_VERSION_NUMBER >= 0x30300000
#define NEW_GROUPS "${groups.replace(":", ":?")}"
#else
#define NEW_GROUPS "${groups}"
#endif

/* Before 3.5, a list of groups cannot refer to the default one. */
#if OPENSSL_VERSION_NUMBER >= 0x30500000
#define DEFAULT_GROUPS "DEFAULT"
#else
#define DEFAULT_GROUPS "X25519:P-256:X448:P-521:P-384:ffdhe2048:ffdhe3072:ffdhe4096:ffdhe6144:ffdhe8192"
#endif

<%text>#define FOR_EACH(entry, section) \
    for (int index = 0; (entry = get_entry(section, index)) != NULL; index++)</%text>

/* The configuration modules that, like ssl_conf, apply even if the system's file gains them later. */
static const char *const followed[] = {
#if OPENSSL_VERSION_NUMBER >= 0x30000000
    "providers", "alg_section", "random",
#endif
    NULL
};

static CONF *system_conf;

static const CONF_VALUE *get_entry(const char *section, int index)
{
    return section == NULL ? NULL : sk_CONF_VALUE_value(NCONF_get_section(system_conf, section), index);
}

static int has_name(const CONF_VALUE *entry, const char *name)
{
    return strcspn(entry->name, ".") == strlen(name) && strncmp(entry->name, name, strlen(name)) == 0;
}

/* Of several ssl_conf entries, OpenSSL 4 applies the first, and earlier versions the last. */
static const CONF_VALUE *find_ssl_entry(const char *init)
{
    const CONF_VALUE *entry, *found = NULL;

    FOR_EACH(entry, init)
        if (has_name(entry, "ssl_conf") && (found == NULL || OPENSSL_VERSION_NUMBER < 0x40000000))
            found = entry;
    return found;
}

/* The section's last value for `name` or `name.suffix`, or NULL. */
static const char *find_value(const char *section, const char *name)
{
    const CONF_VALUE *entry;
    const char *value = NULL;

    FOR_EACH(entry, section)
        if (has_name(entry, name))
            value = entry->value;
    return value;
}

/* Whether the text can be part of a variable's name. */
static int is_identifier(const char *text)
{
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return *text == '\0';
}

static void print_quoted(const char *text)
{
    putchar('"');
    for (; *text != '\0'; text++) {
        if (*text == '\n' || *text == '\r')
            printf("\"\\%c\"", *text == '\n' ? 'n' : 'r');
        else
            printf(*text == '"' || *text == '\\' ? "\\%c" : "%c", *text);
    }
    putchar('"');
}

static void print_setting(const char *name, const char *value)
{
    printf("%s = ", name);
    print_quoted(value);
    putchar('\n');
}

static int can_refer_to(const char *section, const char *name)
{
    return section != NULL && is_identifier(section) && is_identifier(name);
}

/* Prints a reference to the system's value of `name` if there can be one, or else `fallback`. */
static void print_value(const char *section, const char *name, const char *fallback, const char *suffix)
{
    if (can_refer_to(section, name))
        printf("$(%s::%s)", section, name);
    else
        print_quoted(fallback);
    printf("%s\n", suffix);
}

/* Prints `name``name_suffix` = the system's value of `name`, followed by `value_suffix`. If the system's file does
 * not set it at load time, OpenSSL takes `fallback` from the default section. */
static void print_reference(
    const char *section, const char *name, const char *fallback, const char *name_suffix, const char *value_suffix)
{
    if (can_refer_to(section, name)) {
        printf("default::");
        print_setting(name, fallback);
    }
    printf("%s%s = ", name, name_suffix);
    print_value(section, name, fallback, value_suffix);
}

/* The entries of the system's initialization section, in their order, after those that it may gain. The one
 * ssl_conf keeps its name, so that a later line replaces it. */
static void print_system_modules(const char *init)
{
    const CONF_VALUE *entry, *ssl = find_ssl_entry(init);

    for (int i = 0; followed[i] != NULL; i++)
        if (init != NULL && find_value(init, followed[i]) == NULL)
            print_reference(init, followed[i], "eccgen_empty", ".system", "");
    FOR_EACH(entry, init) {
        int i = 0;

        while (followed[i] != NULL && strcmp(followed[i], entry->name) != 0)
            i++;
        if (followed[i] != NULL)
            print_reference(init, entry->name, entry->value, ".system", "");
        else if (!has_name(entry, "ssl_conf"))
            print_setting(strcmp(entry->name, "engines") == 0 ? "engines.system" : entry->name, entry->value);
    }
    if (ssl != NULL && strcmp(ssl->name, "ssl_conf") != 0)
        print_setting("ssl_conf", ssl->value);
    else if (init != NULL)
        print_reference(init, "ssl_conf", ssl != NULL ? ssl->value : "eccgen_no_ssl", "", "");
}

static int is_group_list(const char *name)
{
    const char *command = strchr(name, '.') != NULL ? strchr(name, '.') + 1 : name;

    return strcasecmp(command, "Groups") == 0 || strcasecmp(command, "Curves") == 0;
}

/* A new group comes last: a server accepts it, and a client has to name it. Each of the system's lists is repeated
 * with it at the end of the section. The last valid list applies: the system's own, if the group is unavailable. */
static void print_tls_sections(const char *init)
{
    const CONF_VALUE *entry = find_ssl_entry(init);
    const char *ssl = entry == NULL ? NULL : entry->value, *policy = find_value(ssl, "system_default");
    int list_count = 0;

    puts("\n[eccgen_ssl]");
    FOR_EACH(entry, ssl)
        if (strcmp(entry->name, "system_default") != 0)
            print_setting(entry->name, entry->value);
    puts("system_default = eccgen_tls\n\n# The system's TLS policy. It applies where ssl_conf = eccgen_ssl.\n[eccgen_tls]");
    FOR_EACH(entry, policy)
        print_reference(policy, entry->name, entry->value, "", "");
    if (*NEW_GROUPS == '\0')
        return;
    FOR_EACH(entry, policy) {
        if (is_group_list(entry->name)) {
            printf("eccgen%d.Groups = ", ++list_count);
            print_value(policy, entry->name, entry->value, NEW_GROUPS);
        }
    }
    if (list_count == 0)
        puts("Groups = " DEFAULT_GROUPS NEW_GROUPS);
}

% if kind == "provider":
static int activates_providers(const char *init)
{
    const CONF_VALUE *entry;

    FOR_EACH(entry, find_value(init, "providers")) {
        const char *value = find_value(entry->value, "activate");

        /* Before 3.3, any value activates. */
        if (value != NULL && (OPENSSL_VERSION_NUMBER < 0x30300000 || strchr("0nNfF", *value) == NULL)
            && (OPENSSL_VERSION_NUMBER < 0x30300000 || strcasecmp(value, "off") != 0))
            return 1;
    }
    return 0;
}

/* The module's default properties come first, so that the system's replace them. */
static void print_init_section(const char *name, const char *init)
{
    printf("\n[%s]\nalg_section = eccgen_algorithms\n", name);
    print_system_modules(init);

    /* Activating any provider stops OpenSSL from loading the default one by itself. */
    if (!activates_providers(init))
        puts("providers.default = eccgen_default_providers");
    puts("providers = eccgen_providers\neccgen_check = eccgen_check");
}

/* Adds a preference for the module to the system's default properties, which may have a `provider` of their own. */
static void print_properties(const char *algorithms)
{
    const char *properties = find_value(algorithms, "default_properties");
    const CONF_VALUE *entry;

    if (properties == NULL)
        return;
    printf("\n[%s]\n", algorithms);
    FOR_EACH(entry, algorithms) {
        if (entry->value != properties)
            print_reference(algorithms, entry->name, entry->value, "", "");
        else /* An empty list takes no comma. */
            print_reference(algorithms, entry->name, properties, "", &",?eccgen.module=yes"[*properties == '\0']);
    }
}

static void print_module_sections(const char *module, const char *init)
{
    const char *nodejs_init = find_value("default", "nodejs_conf");
    const char *algorithms = find_value(init, "alg_section"), *nodejs_algorithms = find_value(nodejs_init, "alg_section");

    puts("nodejs_conf = eccgen_nodejs_init");
    print_init_section("eccgen_nodejs_init", nodejs_init);
    print_init_section("eccgen_init", init);
% if groups:
    puts("ssl_conf = eccgen_ssl");
% endif
    print_properties(algorithms);
    if (algorithms == NULL || (nodejs_algorithms != NULL && strcmp(algorithms, nodejs_algorithms) != 0))
        print_properties(nodejs_algorithms);
    puts("\n# Prefer the module, and take from the other providers whatever it lacks.\n"
         "[eccgen_algorithms]\ndefault_properties = ?provider=eccgen\n\n"
         "[eccgen_default_providers]\ndefault = eccgen_default\n\n"
         "[eccgen_default]\nactivate = 1\n\n"
         "[eccgen_providers]\neccgen = eccgen_provider\n\n"
         "[eccgen_provider]\nactivate = 1");
    print_setting("module", module);
    puts("\n# Fails unless the provider has loaded, which OpenSSL itself would not report.\n[eccgen_check]");
    print_setting("path", module);
}
% else:
/* The ENGINE comes after the system's modules, so that it sees fips=yes. */
static void print_module_sections(const char *module, const char *init)
{
    puts("\n[eccgen_init]");
    print_system_modules(init);
    puts("engines = eccgen_engines\n\n[eccgen_engines]\neccgen = eccgen_engine\n\n[eccgen_engine]");
    print_setting("dynamic_path", module);
    puts("default_algorithms = ALL");
}
% endif

static void exit_with_error(const char *path, const char *reason)
{
    fprintf(stderr, "The system's configuration, %s, %s. SYSTEM_CONF names another file.\n", path, reason);
    ERR_print_errors_fp(stderr);
    exit(1);
}

/* A missing default file counts as empty, as it does for OpenSSL. */
static void load_system_conf(const char *path, int is_default)
{
    if (*path != '/')
        exit_with_error(path, "must start with /");
    if ((system_conf = NCONF_new(NULL)) == NULL
        || (NCONF_load(system_conf, path, NULL) <= 0
            && !(is_default && ERR_GET_REASON(ERR_peek_last_error()) == CONF_R_NO_SUCH_FILE)))
        exit_with_error(path, "cannot be read");
    if (get_entry("eccgen_init", 0) != NULL)
        exit_with_error(path, "already has [eccgen_init], and might include itself");
}

int main(int argc, char **argv)
{
    char default_path[4096];
    const char *path, *init;

    if (argc != 3 || !OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL))
        return 2;
    snprintf(default_path, sizeof default_path, "%s/openssl.cnf", X509_get_default_cert_area());
    path = *argv[2] != '\0' ? argv[2] : default_path;
    load_system_conf(path, path == default_path);
    init = find_value("default", "openssl_conf");

    puts("# Written by `make`. Do not edit: include it from a file of your own.\n#\n"
         "# To run a program with the module, set OPENSSL_CONF to the path of this file.\n");
    printf(".include ");
    print_quoted(path);
    puts("\n\n[default]\n# Without this, a module that cannot be loaded goes unnoticed.\nconfig_diagnostics = 1\n"
         "openssl_conf = eccgen_init");

    /* Without this, `openssl x509` of OpenSSL 4 takes the default section for a list of extensions. */
    if (find_value("default", "extensions") == NULL)
        puts("extensions = eccgen_empty");
    print_module_sections(argv[1], init);
    print_tls_sections(init);
    puts("\n[eccgen_empty]\n\n[eccgen_no_ssl]\neccgen_unused = eccgen_unused\n\n[eccgen_unused]\nMinProtocol = None");
    if (get_entry("req", 0) == NULL)
        puts("\n# The least that `openssl req` needs.\n"
             "[req]\ndistinguished_name = req_name\nx509_extensions = req_authority\n\n"
             "[req_name]\ncommonName = Common Name\n\n"
             "[req_authority]\nsubjectKeyIdentifier = hash\nbasicConstraints = critical, CA:true\n"
             "keyUsage = critical, digitalSignature, keyCertSign, cRLSign");
    NCONF_free(system_conf);
    return fflush(stdout) != 0 || ferror(stdout);
}
