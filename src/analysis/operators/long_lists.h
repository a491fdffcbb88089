/*
 * PyTorch records no sizes for a long list of tensors, such as the parameters that an optimizer
 * updates. The trace has those sizes elsewhere, where the backward pass stores each gradient.
 */
#ifndef RP_OPERATOR_LONG_LISTS_H
#define RP_OPERATOR_LONG_LISTS_H

#include "analysis/operators/operators.h"

/*
 * Gives the elements of the lists of each of `work->calls`, or 0 where they are not the parameters.
 * `*elements` stays NULL if no kernel works on lists. `other` is a second trace with gradients, or
 * NULL.
 */
rp_error *rp_size_long_lists(const rp_work_analysis *work, const rp_capture *other,
                             double **elements);

#endif
