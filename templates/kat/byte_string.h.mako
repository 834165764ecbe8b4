## Shared by the check programs that hold their vectors as C constants.
typedef struct {
    const unsigned char *data;
    size_t len;
} byte_string;

#define BYTES(literal) {(const unsigned char *)literal, sizeof literal - 1}
#define COUNT(array) (sizeof (array) / sizeof *(array))

static unsigned long check_count, failure_count;

static void record_check(int passed, const char *function, const char *comment)
{
    check_count++;
    if (!passed) {
        failure_count++;
        printf("FAILED %s: %s\n", function, comment);
    }
}

static int is_equal(const unsigned char *actual, size_t actual_len, byte_string expected)
{
    return actual_len == expected.len && memcmp(actual, expected.data, actual_len) == 0;
}

static int print_summary(void)
{
    printf("%lu of %lu checks pass\n", check_count - failure_count, check_count);
    return failure_count ? EXIT_FAILURE : EXIT_SUCCESS;
}
