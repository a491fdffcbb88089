/* The parsers that only a real recording comes to. Nothing is run. */
#include "fuzz.h"

#include "collector/choice.h"
#include "profile/counters/profile.h"

#include <stdlib.h>

static void name_folder(const char *pattern)
{
    RP_AUTO(rp_profile_deinit) rp_profile profile = {0};
    rp_profile_request request = {.folder = pattern, .bench_only = true};
    CHECK(!fuzz_passed(rp_profile_prepare(&profile, &request)) || *profile.folder);
}

/* From the SDK's list of counters, into a folder that an earlier recording left. */
static void open_folder(bool resumes)
{
    RP_AUTO(rp_profile_deinit) rp_profile profile = {0};
    rp_profile_request request = {
        .set = "launch_stats", .dry_run = true, .resume = resumes, .overwrite = !resumes};
    if (!fuzz_passed(rp_profile_prepare(&profile, &request)))
        return;
    profile.rocm.definitions = "./counter_defs.yaml";
    profile.folder = "w";
    if (fuzz_passed(rp_profile_define_counters(&profile)) &&
        fuzz_passed(rp_profile_open_folder(&profile)))
        CHECK(rp_file_exists("w/profiling_config.yaml"));
}

/* The pattern of a folder's name, and then files. The manifest's lines are removed, so none climbs.
 */
void fuzz_recording(rp_str text)
{
    if (memmem(text.at, text.size, "..", 2))
        return;
    RP_AUTO(fuzz_leave) fuzz_scratch scratch = {0};
    fuzz_enter(&scratch, text);
    rp_str pattern = fuzz_cut(&text, "\n");
    name_folder(rp_arena_copy(&scratch.arena, pattern.at, pattern.size));
    open_folder(pattern.size % 2);
}

/* The launches that the collector is told to count. */
void fuzz_ranges(rp_str text)
{
    RP_AUTO(rp_free_at) char *ranges = strndup(text.at, text.size);
    rp_choice choice = {0};
    CHECK(!rp_choice_filter(&choice, NULL, ranges));
    CHECK(!choice.ranges.count == !strpbrk(ranges, "0123456789"));
    free(choice.ranges.at);
}
