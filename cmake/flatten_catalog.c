/* A step of the build: parses the built-in catalog, and writes rp_flat_catalog as C to a file. */
#include "io/yaml_flat.h"
#include "metrics/catalog.h"

#include <stdio.h>

static rp_error *add_file(const rp_catalog_file *file, rp_buf *code)
{
    RP_AUTO(rp_arena_deinit) rp_arena arena = {0};
    RP_AUTO(rp_buf_deinit) rp_buf flat = {0};
    const rp_yaml *root = NULL;
    RP_TRY(rp_yaml_parse(file->name, (rp_str){file->text, file->size}, &arena, &root));
    rp_yaml_flatten(root, &flat);
    rp_buf_put(code, "    (const unsigned char[]){");
    for (size_t i = 0; i < flat.size; i++)
        rp_buf_printf(code, "%d,%s", (unsigned char)flat.at[i], i % 32 == 31 ? "\n" : "");
    rp_buf_put(code, "},\n");
    RP_NEED(!flat.failed);
    return NULL;
}

static rp_error *write_code(const char *path)
{
    RP_AUTO(rp_buf_deinit) rp_buf code = {0};
    rp_buf_put(&code, "#include \"metrics/catalog.h\"\n"
                      "const unsigned char *const rp_flat_catalog[] = {\n");
    for (const rp_catalog_file *file = rp_embedded_catalog; file->name; file++)
        RP_TRY(add_file(file, &code));
    rp_buf_put(&code, "};\n");
    RP_NEED(!code.failed);
    FILE *out = fopen(path, "w");
    if (!out)
        return rp_error_system(path, "open");
    bool is_written = fwrite(code.at, code.size, 1, out) == 1;
    return fclose(out) == 0 && is_written ? NULL : rp_error_system(path, "be written");
}

int main(int argc, char **argv)
{
    rp_error *error = argc == 2 ? write_code(argv[1]) : rp_bad_usage("name the file to write");
    if (!error)
        return 0;
    fprintf(stderr, "catalog: %s\n", error->message);
    rp_error_free(error);
    return 1;
}
