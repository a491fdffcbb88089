#include "cli/console.h"

#include "base/number.h"
#include "report/render/glyphs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 30, WIDTH_OF_A_FILE = 200 };

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* By the name alone: the locale need not be installed, and is never loaded. */
static bool locale_is_utf8(void)
{
    const char *locale = setting("LC_ALL");
    locale = locale ? locale : setting("LC_CTYPE");
    locale = locale ? locale : setting("LANG");
    return locale && (strcasestr(locale, "utf-8") || strcasestr(locale, "utf8"));
}

static bool is_terminal(int descriptor)
{
    const char *term = setting("TERM");
    return isatty(descriptor) && !(term && rp_equal(term, "dumb"));
}

void rp_console_fit(rp_page_style *style, bool to_file)
{
    struct winsize size = {0};
    int64_t columns = 0;
    const char *wanted = setting("COLUMNS");
    if (!wanted || !rp_parse_i64(rp_str_of(wanted), &columns) || columns <= 0 ||
        columns > UINT16_MAX)
        columns = !to_file && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    style->width = columns ? rp_max((size_t)columns, NARROWEST) : WIDTH_OF_A_FILE;
    style->unicode = locale_is_utf8();
    style->colour = rp_console_is_page(to_file) && !setting("NO_COLOR");
}

bool rp_console_is_page(bool to_file)
{
    return !to_file && is_terminal(STDOUT_FILENO);
}

rp_error *rp_console_print(rp_buf *text)
{
    RP_NEED(!text->failed);
    if ((text->size && fwrite(text->at, 1, text->size, stdout) != text->size) ||
        fflush(stdout) != 0)
        return errno == EPIPE ? NULL : rp_error_system("standard output", "write");
    return NULL;
}

bool rp_console_is_gone(void)
{
    return ferror(stdout);
}

void rp_console_say(const char *kind, const char *message)
{
    RP_AUTO(rp_buf_deinit) rp_buf safe = {0};
    rp_glyphs_add(&safe, message, locale_is_utf8());
    const char *text = rp_buf_text(&safe);
    int plain = 0; /* Without memory, as much as is safe as it stands. */
    while (safe.failed && message[plain] >= ' ' && message[plain] <= '~')
        plain++;
    fprintf(stderr, "ridgepoint: %s%.*s%s\n", kind, plain, message, safe.failed ? "" : text);
}

static bool show_progress(void *context, uint64_t done, uint64_t total)
{
    rp_meter *meter = context;
    double now = rp_seconds_now();
    if (now >= meter->next_seconds) {
        fprintf(stderr, "\rReading: %3.0f%% of %.0f MB\x1b[K", 100 * (double)done / (double)total,
                (double)total / 1e6);
        *meter = (rp_meter){now + 0.1, true};
    }
    return true;
}

rp_progress rp_meter_start(rp_meter *meter)
{
    *meter = (rp_meter){rp_seconds_now() + 0.3, false};
    return (rp_progress){is_terminal(STDERR_FILENO) ? show_progress : NULL, meter};
}

void rp_meter_clear(rp_meter *meter)
{
    if (meter->shown)
        fputs("\r\x1b[K", stderr);
    meter->shown = false;
}
