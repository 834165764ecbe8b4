/* Linked into a library, this makes __builtin_cpu_supports deny IFMA there. The layout is libgcc's ABI. */

#define FEATURE_AVX512IFMA 27

extern struct {
    unsigned vendor, type, subtype, features;
} __cpu_model __attribute__((visibility("hidden")));

/* libgcc has filled it by now, since its constructor has a priority. */
__attribute__((constructor)) static void hide_ifma(void)
{
    __cpu_model.features &= ~(1u << FEATURE_AVX512IFMA);
}
