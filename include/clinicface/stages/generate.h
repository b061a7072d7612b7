#pragma once

#include "clinicface/core/files.h"
#include "clinicface/stages/runtime.h"
#include "clinicface/synthetic/photos.h"

namespace clinicface {

struct GenerateSummary {
  /// Paths of the files that `prepare` takes, or of the workspace's own.
  std::string table;
  std::string links;
  std::size_t patients = 0;
  std::size_t photos = 0;
  std::size_t bad_photos = 0;
  std::size_t twin_pairs = 0;
  std::size_t second_ids = 0;
  bool up_to_date = false;
};
CLINICFACE_JSON(GenerateSummary, table, links, patients, photos, bad_photos, twin_pairs, second_ids,
                up_to_date)

/// Writes a generated clinic as a clinic would export it: JPEGs, a table and a links file, with the truth
/// beside them. The folder must be new, empty or an earlier generated clinic, which is replaced.
GenerateSummary generate_clinic(const fs::path& folder, const ClinicOptions& options, PhotoSize size,
                                const Runtime& runtime);

/// Makes a workspace that is ready to train on, as `prepare` and `split` would with a perfect detector.
/// It needs no image library. A workspace that holds other photos is refused.
GenerateSummary generate_crops(const fs::path& folder, const ClinicOptions& options, const Runtime& runtime);

}  // namespace clinicface
