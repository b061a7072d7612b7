#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "clinicface/stages/prepare.h"
#include "decisions.h"

namespace clinicface {

struct FilteredPhotos {
  PhotoTable table;
  std::size_t decoded = 0;
  std::size_t app_landmarks = 0;
};

/// A record for each row, with its crop in the store or the reason why it has none.
FilteredPhotos filter_photos(const Register& input, const Decisions& decisions,
                             const Withdrawals& withdrawals, const PrepareOptions& options,
                             const Workspace& workspace, CropStore& store, const Runtime& runtime);

/// Rejects each later copy of a crop that the same child already has, since it would match itself.
void reject_copies(PhotoTable& table, const Identities& identities, const CropStore& store);

/// For each photo that is kept under more than one child, the rows that hold it or a copy that
/// was compressed again.
using SharedPhotos = std::vector<std::vector<std::size_t>>;
SharedPhotos find_shared_photos(const PhotoTable& table, const Identities& identities, const CropStore& store,
                                const Workspace& workspace, int threads);

}  // namespace clinicface
