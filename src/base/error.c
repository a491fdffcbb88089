#include "base/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const rp_error out_of_memory = {
    RP_ERROR_MEMORY, "out of memory; ask for less with -b, -k or -d, or use a larger machine"};

void rp_free_at(void *pointer_address)
{
    void *pointer;
    memcpy(&pointer, pointer_address, sizeof pointer);
    free(pointer);
}

rp_error *rp_error_memory(void)
{
    return (rp_error *)&out_of_memory;
}

/* The message follows the struct in one allocation. */
static rp_error *make(rp_error_kind kind, const char *cause, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = (size_t)(length > 0 ? length : 0) + (cause ? strlen(cause) + 2 : 0) + 1;
    rp_error *error = malloc(sizeof *error + size);
    if (!error)
        return rp_error_memory();
    char *message = (char *)(error + 1);
    vsnprintf(message, size, format, args);
    if (cause && length >= 0)
        snprintf(message + length, size - (size_t)length, ": %s", cause);
    *error = (rp_error){kind, message};
    return error;
}

rp_error *rp_error_new(rp_error_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    rp_error *error = make(kind, NULL, format, args);
    va_end(args);
    return error;
}

rp_error *rp_error_from(const char *format, va_list args)
{
    return make(RP_ERROR_INPUT, NULL, format, args);
}

rp_error *rp_error_wrap(rp_error *error, const char *format, ...)
{
    if (!error || error == &out_of_memory)
        return error;
    va_list args;
    va_start(args, format);
    rp_error *wrapped = make(error->kind, error->message, format, args);
    va_end(args);
    free(error);
    return wrapped;
}

rp_error *rp_error_advise(rp_error *error, const char *path, const char *advice)
{
    if (!error || error->kind > RP_ERROR_CUT_OFF)
        return error;
    rp_error *advised = rp_error_new(error->kind, "%s: %s; %s", path, error->message, advice);
    free(error);
    return advised;
}

rp_error *rp_error_forgive(rp_error *error)
{
    if (!error || error->kind > RP_ERROR_CUT_OFF)
        return error;
    free(error);
    return NULL;
}

rp_error *rp_error_system(const char *path, const char *verb)
{
    int number = errno;
    if (number == ENOMEM)
        return rp_error_memory();
    char text[128];
    bool is_system = number == EIO || number == ESTALE || number == ENOSPC || number == EDQUOT ||
                     number == EFBIG || number == EMFILE || number == ENFILE;
    return rp_error_new(is_system ? RP_ERROR_SYSTEM : RP_ERROR_INPUT, "%s: cannot %s: %s", path,
                        verb, strerror_r(number, text, sizeof text));
}

const char *rp_error_message(const rp_error *error)
{
    return error->message;
}

void rp_error_free(rp_error *error)
{
    if (error != &out_of_memory)
        free(error);
}
