/* The report's opening: the run's phases, its GPUs, and what each did with the window. */
#include "analysis/timeline/sections.h"

#include "analysis/labels.h"
#include "analysis/timeline/idle.h"

static void survey_deinit(rp_survey *survey)
{
    rp_window_deinit(&survey->window);
    rp_intern_deinit(&survey->labels);
}

static void add_breakdown(const rp_survey *s)
{
    const rp_timeline *t = s->timeline;
    const rp_window *w = &s->window;
    int64_t trace_ns = rp_between(t->start_ns, t->end_ns);
    int64_t window_ns = rp_between(w->start_ns, w->end_ns);
    rp_start_figures(s->report, "breakdown", "Time breakdown");
    rp_add_figure(s->report, "trace", "Trace", trace_ns, "ns");
    rp_add_figure(s->report, "init", "Init", rp_between(t->start_ns, w->start_ns), "ns");
    rp_add_figure(s->report, "window", "Window", window_ns, "ns");
    rp_add_figure(s->report, "cleanup", "Cleanup", rp_between(w->end_ns, t->end_ns), "ns");
    rp_add_share(s->report, "window_pct", "Window, of the trace", window_ns, trace_ns);
    rp_add_figure(s->report, "operator_time", "Operator time", w->operator_ns, "ns");
}

static void add_hardware(const rp_survey *s)
{
    rp_report *report = s->report;
    rp_report_add_table(report, "hardware", "Hardware")->hidden_because =
        s->timeline->devices.count ? NULL : "";
    rp_report_add_column(report, "device", "GPU", 0);
    rp_report_add_column(report, "name", "Name", 0);
    rp_report_add_column(report, "arch", "Architecture", 0);
    rp_report_add_column(report, "compute_units", "SMs or CUs", 0);
    rp_report_add_column(report, "memory_bytes", "Memory(B)", 0);
    RP_EACH (device, &s->timeline->devices) {
        rp_report_add_row(report, NULL);
        rp_report_integer(report, device->id);
        rp_report_text(report, rp_timeline_text(s->timeline, device->name));
        rp_report_text(report, rp_timeline_text(s->timeline, device->arch));
        rp_report_integer(report, device->compute_units);
        rp_report_integer(report, device->memory_bytes);
    }
}

static void add_utilisation(const rp_survey *s, const rp_device_uses *uses, int64_t window_ns)
{
    rp_report *report = s->report;
    rp_table *table = rp_report_add_table(report, "utilisation", "Utilisation");
    table->hidden_because = uses->count ? NULL : "no kernel has a start and an end";
    table->note = "Busy is the union of a GPU's kernels, so overlap counts once.";
    rp_report_add_column(report, "device", "GPU", 0);
    rp_report_add_column(report, "busy", "Busy", RP_NANOSECONDS);
    rp_report_add_column(report, "with_copies", "Beside copies", RP_NANOSECONDS);
    rp_report_add_column(report, "pct", "Pct of window", 0);
    RP_EACH (use, uses) {
        double percent = rp_percent(use->ns[RP_BUSY], window_ns);
        rp_report_add_row(report, NULL)->percent = percent;
        rp_report_integer(report, use->device);
        rp_report_integer(report, use->ns[RP_BUSY]);
        rp_report_integer(report,
                          s->timeline->tracks[RP_COPIES].count ? use->overlap_ns : RP_UNKNOWN);
        rp_report_number(report, percent);
    }
}

static void add_idle_causes(const rp_survey *s, const rp_device_uses *uses, int64_t window_ns)
{
    static const char *const causes[RP_USES] = {
        NULL,         "copy",      "launch latency",  "synchronise",
        "allocation", "host late", "no call recorded"};
    rp_report *report = s->report;
    rp_table *table = rp_report_add_table(report, "idle", "Why the GPU was idle");
    table->hidden_because = uses->count ? NULL : "no kernel has a start and an end";
    rp_report_add_column(report, "device", "GPU", 0);
    rp_report_add_column(report, "cause", "Cause", 0);
    rp_report_add_column(report, "sum", "Idle", RP_NANOSECONDS);
    rp_report_add_column(report, "pct", "Pct of window", 0);
    RP_EACH (use, uses)
        for (rp_device_use left = *use;;) {
            size_t most = RP_BUSY + 1;
            for (size_t cause = most; cause < RP_USES; cause++)
                most = left.ns[cause] > left.ns[most] ? cause : most;
            if (!left.ns[most])
                break;
            double percent = rp_percent(left.ns[most], window_ns);
            rp_report_add_row(report, NULL)->percent = percent;
            rp_report_integer(report, use->device);
            rp_report_text(report, causes[most]);
            rp_report_integer(report, left.ns[most]);
            rp_report_number(report, percent);
            left.ns[most] = 0;
        }
}

rp_error *rp_sections_of_timeline(const rp_timeline *timeline, const rp_options *options,
                                  rp_report *report)
{
    RP_AUTO(survey_deinit) rp_survey s = {timeline, options, .report = report};
    RP_AUTO(rp_vec_deinit) rp_device_uses uses = {0};
    RP_TRY(rp_window_init(&s.window, timeline, options));
    RP_TRY(rp_labels_init(&s.labels, &timeline->families, options, true));
    RP_TRY(rp_charge_idle_time(&s.window, &uses));
    int64_t window_ns = rp_between(s.window.start_ns, s.window.end_ns);
    rp_report_add_headline(
        report, rp_report_printf(report,
                                 "The window is from %s. Times were taken under a profiler, "
                                 "which inflates them.",
                                 s.window.origin));
    rp_report_add_section(report, "run", "The run");
    add_breakdown(&s);
    add_hardware(&s);
    add_utilisation(&s, &uses, window_ns);
    add_idle_causes(&s, &uses, window_ns);
    RP_TRY(rp_section_kernels(&s));
    RP_TRY(rp_section_markers(&s));
    return rp_section_host(&s);
}
