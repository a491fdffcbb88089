/* Matches --torch-operator and --triton-operator against paths like "torch.nn.Net/torch.aten.mm".
 */
#include "capture/selection.h"

#include <fnmatch.h>

static const char *const kinds[RP_OPERATOR_KINDS] = {"torch", "triton"};

/* A glob with a slash is for the whole path. Any other is for one name, or its end after a dot. */
static bool matches(const char *glob, const char *kind, const char *path, rp_buf *name)
{
    if (strchr(glob, '/'))
        return fnmatch(glob, path, 0) == 0;
    for (const char *at = path; *at; at += *at == '/') {
        name->size = 0;
        rp_buf_add(name, at, strcspn(at, "/"));
        at += strcspn(at, "/");
        const char *end = rp_buf_text(name);
        for (end = rp_starts_with(end, kind) ? end : NULL; end;
             end = strchr(end, '.') ? strchr(end, '.') + 1 : NULL)
            if (rp_equal(glob, "all") || fnmatch(glob, end, 0) == 0)
                return true;
    }
    return false;
}

rp_error *rp_filter_choose_operators(const rp_filter *filter, const rp_intern *paths, bool *chosen)
{
    RP_AUTO(rp_buf_deinit) rp_buf name = {0};
    uint32_t count = rp_intern_count(paths);
    memset(chosen, !rp_filter_has_operators(filter), (size_t)count + 1);
    for (size_t kind = 0; kind < RP_OPERATOR_KINDS; kind++)
        RP_EACH (glob, &filter->operators[kind]) {
            bool found = false;
            for (uint32_t i = 0; i < count; i++)
                if (matches(*glob, kinds[kind], rp_intern_text(paths, i), &name))
                    found = chosen[i + 1] = true;
            RP_NEED(!name.failed);
            if (!count)
                return rp_bad_input(
                    "it has no operators; record it with `ridgepoint profile --%s-trace`",
                    kinds[kind]);
            if (!found)
                return rp_bad_input(
                    "--%s-operator \"%s\" matches no operator; --list-%s-operators lists them",
                    kinds[kind], *glob, kinds[kind]);
        }
    return NULL;
}
