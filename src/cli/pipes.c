/*
 * A capture is opened several times and read out of order, so a pipe is first copied to a private
 * file. That file then takes the pipe's descriptor, so that a path such as /dev/stdin or /dev/fd/63
 * leads to it, and messages name what the user typed.
 */
#include "cli/command.h"

#include "base/number.h"
#include "io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

static const char standard_input[] = "/dev/stdin";

/* The descriptor of this process that the path stands for, or -1. */
static int descriptor_named(const char *path)
{
    int64_t number;
    if (rp_equal(path, standard_input))
        return STDIN_FILENO;
    if (!rp_starts_with(path, "/dev/fd/") && !rp_starts_with(path, "/proc/self/fd/"))
        return -1;
    return rp_parse_i64(rp_str_of(basename(path)), &number) && number <= INT_MAX ? (int)number : -1;
}

static rp_error *copy_out(int from, const char *path, const char *copy)
{
    RP_AUTO(rp_sink_close) rp_sink *sink = NULL;
    char block[65536];
    RP_TRY(rp_sink_open_scratch(copy, &sink));
    for (ssize_t got; (got = read(from, block, sizeof block));) {
        if (got > 0)
            RP_TRY(rp_sink_write(sink, block, (size_t)got));
        else if (errno == EAGAIN)
            poll(&(struct pollfd){from, POLLIN, 0}, 1, -1);
        else if (errno != EINTR)
            return rp_error_system(path, "read");
    }
    return NULL;
}

/* A folder for each keeps two pipes of one name apart. */
static rp_error *name_copy(rp_invocation *invocation, const char *path, size_t place,
                           const char **copy)
{
    rp_arena *arena = &invocation->arena;
    if (!invocation->piped_folder)
        RP_TRY(rp_folder_create_temporary(arena, &invocation->piped_folder));
    const char *folder = rp_arena_printf(arena, "%s/%zu", invocation->piped_folder, place);
    RP_NEED(folder && (*copy = rp_path_join(arena, folder, basename(path))));
    return rp_folder_create(folder);
}

static rp_error *copy_named_pipe(const char *path, const char *copy)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return rp_error_system(path, "open");
    rp_error *error = copy_out(from, path, copy);
    close(from);
    return error;
}

static rp_error *replace_descriptor(int descriptor, const char *copy)
{
    int opened = open(copy, O_RDONLY | O_CLOEXEC);
    rp_error *error =
        opened < 0 || dup2(opened, descriptor) < 0 ? rp_error_system(copy, "open") : NULL;
    if (opened >= 0)
        close(opened);
    return error;
}

static rp_error *read_pipe(rp_invocation *invocation, const rp_arguments *a, size_t place,
                           const char **path)
{
    struct stat status;
    const char *copy = "";
    *path = rp_equal(*path, "-") ? standard_input : *path;
    int descriptor = descriptor_named(*path);
    if (descriptor >= 0 && isatty(descriptor))
        return rp_bad_usage("%s is a terminal; pipe a capture in, or give its path", *path);
    /* A shell gives a here-document as a file that has no name, which SQLite could not open. */
    if (stat(*path, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) ||
          (descriptor >= 0 && (S_ISSOCK(status.st_mode) || !status.st_nlink))))
        return NULL;
    if (rp_equal(rp_argument(a, RP_OPT_to, ""), "project"))
        return rp_bad_usage("%s is a pipe, which a project cannot name; save it to a file", *path);
    RP_TRY(name_copy(invocation, *path, place, &copy));
    RP_TRY(descriptor < 0 ? copy_named_pipe(*path, copy) : copy_out(descriptor, *path, copy));
    if (descriptor >= 0)
        return replace_descriptor(descriptor, copy);
    *path = copy;
    return NULL;
}

rp_error *rp_read_pipes(rp_invocation *invocation, const rp_arguments *arguments)
{
    rp_strings *paths = &invocation->paths;
    if (invocation->command == RP_MCP) /* Its standard input carries the protocol. */
        return NULL;
    for (size_t i = 0; i < paths->count; i++)
        RP_TRY(read_pipe(invocation, arguments, i, &paths->at[i]));
    return invocation->baseline
               ? read_pipe(invocation, arguments, paths->count, &invocation->baseline)
               : NULL;
}
