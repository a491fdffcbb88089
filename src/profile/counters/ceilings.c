#include "profile/counters/profile.h"

#include "io/files.h"
#include "profile/ceilings/ceilings.h"

rp_error *rp_profile_add_ceilings(rp_profile *p)
{
    const rp_profile_request *r = p->request;
    const char *path = rp_path_join(&p->arena, p->folder, "roofline.csv");
    RP_NEED(path);
    if (!r->bench_only && (r->no_roof || !p->plan.has_roofline || rp_file_exists(path)))
        return NULL;
    if (p->rank && !r->bench_only) {
        r->say("warning: ", "other ranks may still be using the GPU, so its ceilings are not "
                            "measured; add them after the job with --bench-only");
        return NULL;
    }
    rp_error *error = rp_ceilings_write(&(rp_ceilings_request){
        &p->system, (int)r->device, r->bench_only, path, r->say, r->catalog});
    if (!error || r->bench_only || error->kind != RP_ERROR_INPUT)
        return error;
    const char *text = rp_arena_printf(
        &p->arena, "%s. The counters are whole; --resume tries it again", error->message);
    rp_error_free(error);
    RP_NEED(text);
    r->say("warning: ", text);
    return NULL;
}
