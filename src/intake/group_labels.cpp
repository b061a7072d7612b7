#include "group_labels.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "clinicface/intake/patient_id.h"

namespace clinicface {
namespace {

std::string folded(std::string_view label) {
  UErrorCode status = U_ZERO_ERROR;
  std::string key;
  icu::StringByteSink<std::string> sink(&key);
  icu::Normalizer2::getNFKCCasefoldInstance(status)->normalizeUTF8(0, label, sink, nullptr, status);
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  key.erase(std::ranges::unique(key, both_spaces).begin(), key.end());
  return key;
}

void unify_column(std::span<Sample* const> samples, std::size_t column) {
  std::unordered_map<std::string, std::size_t> counts;
  for (Sample* sample : samples) ++counts[sample->groups[column] = composed(sample->groups[column])];
  std::unordered_map<std::string, std::string> spellings;
  for (const Sample* sample : samples) {
    const std::string& label = sample->groups[column];
    std::string& best = spellings.try_emplace(folded(label), label).first->second;
    if (counts[label] > counts[best]) best = label;
  }
  for (Sample* sample : samples) sample->groups[column] = spellings[folded(sample->groups[column])];
}

}  // namespace

void unify_group_labels(std::span<Sample* const> samples) {
  if (samples.empty()) return;
  for (std::size_t column = 0; column < samples.front()->groups.size(); ++column)
    unify_column(samples, column);
}

}  // namespace clinicface
