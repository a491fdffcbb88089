/* Short, readable and distinct labels for kernels. The recorded names are never changed. */
#ifndef RP_LABELS_H
#define RP_LABELS_H

#include "analysis/options.h"
#include "report/report.h"

/*
 * Makes a label for each kernel, under the kernel's own index. `brief` leaves out "void" and the
 * parameters.
 */
rp_error *rp_labels_init(rp_intern *labels, const rp_intern *kernels, const rp_options *options,
                         bool brief);

/* Makes both forms, for little more than the cost of one. */
rp_error *rp_both_labels_init(rp_intern *labels, rp_intern *brief_labels, const rp_intern *kernels,
                              const rp_options *options);

/* The same, briefly, for a timeline's families. One that has a single kernel is labelled as that.
 */
rp_error *rp_family_labels_init(rp_intern *labels, const rp_capture *capture,
                                const rp_options *options);

/* Returns the options' filter, in which -k may be a label. It borrows `options`. */
rp_filter rp_filter_with_labels(const rp_options *options);

/* Gives the report a kernel's whole demangled name, for the list at the end of a page. */
void rp_list_full_name(rp_report *report, const char *label, const char *recorded);

/* Adds `name` with what lies `depth` or more template brackets deep left out. */
void rp_shorten_templates(rp_buf *out, const char *name, int depth);

#endif
