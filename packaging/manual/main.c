/* Run by the build: fills in the template of the man page, or of a shell's completion. */
#include "manual.h"

#include "io/files.h"
#include "io/sink.h"

#include <stdio.h>

enum { MOST_TEMPLATE_BYTES = 1 << 20 };

static rp_error *fill(const char *from, const char *to)
{
    static const char rows_mark[] = "    : @ROWS@\n", sections_mark[] = "@SECTIONS@\n";
    RP_AUTO(rp_manual_deinit) rp_manual manual = {0};
    RP_AUTO(rp_buf_deinit) rp_buf template = {0};
    RP_AUTO(rp_buf_deinit) rp_buf part = {0};
    RP_AUTO(rp_buf_deinit) rp_buf whole = {0};
    RP_TRY(rp_manual_init(&manual));
    RP_TRY(rp_file_read(from, MOST_TEMPLATE_BYTES, &template));
    const char *text = rp_buf_text(&template);
    bool has_rows = strstr(text, rows_mark);
    if (!has_rows && !strstr(text, sections_mark))
        return rp_bad_input("%s has no line for rows or sections", from);
    RP_TRY(has_rows ? rp_manual_rows(&manual, &part) : rp_manual_roff(&manual, &part));
    rp_buf_replace(&whole, text, has_rows ? rows_mark : sections_mark, rp_buf_text(&part));
    RP_NEED(!part.failed);
    return rp_write_file(to, &whole);
}

int main(int argc, char **argv)
{
    rp_error *error = argc == 3 ? fill(argv[1], argv[2]) : rp_bad_usage("it takes TEMPLATE OUTPUT");
    bool failed = error;
    if (failed)
        fprintf(stderr, "ridgepoint-manual: %s\n", error->message);
    rp_error_free(error);
    return failed;
}
