#pragma once

#include <functional>
#include <span>
#include <vector>

#include "clinicface/dataset/samples.h"

namespace clinicface {

/// Makes one group of labels that differ only in letter case, spacing or how an accent is stored, such as
/// "Kano North" and "KANO  north". It takes the commonest spelling, or the first of several as common.
void unify_group_labels(std::span<Sample* const> samples);

template <typename Row, typename SampleOf>
void unify_group_labels(std::vector<Row>& rows, SampleOf sample_of) {
  std::vector<Sample*> samples;
  samples.reserve(rows.size());
  for (Row& row : rows) samples.push_back(&std::invoke(sample_of, row));
  unify_group_labels(samples);
}

}  // namespace clinicface
