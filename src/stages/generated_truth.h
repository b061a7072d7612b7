#pragma once

#include "clinicface/stages/generate.h"
#include "prepared.h"

namespace clinicface {

/// The clinic's twins and second ids.
std::vector<Link> true_links(const Clinic& clinic);

/// What `prepare` would find with a perfect detector. A bad photo is rejected under the name of its defect.
Prepared perfectly_prepared(const Clinic& clinic);

GenerateSummary summary_of(const Clinic& clinic, const fs::path& table, const fs::path& links);

}  // namespace clinicface
