#pragma once

#include <cstdint>
#include <map>

#include "clinicface/core/crop.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

/// Finds crops that show one photo, saved again at another quality or size. Both the crops and the result go
/// by the crops' hashes: each copy leads to one other crop that it matches, and never in a circle. The answer
/// is cached.
std::map<std::uint64_t, std::uint64_t> find_near_copies(const std::map<std::uint64_t, CropView>& crops,
                                                        const Workspace& workspace, int threads);

}  // namespace clinicface
