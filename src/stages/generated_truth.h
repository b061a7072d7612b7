#pragma once

#include "clinicface/dataset/links.h"
#include "clinicface/stages/generate.h"

namespace clinicface {

/// The clinic's twins and second ids.
std::vector<Link> true_links(const Clinic& clinic);

GenerateSummary summary_of(const Clinic& clinic, const fs::path& table, const fs::path& links);

}  // namespace clinicface
