#pragma once

#include <string>

#include "clinicface/stages/runtime.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

struct EmbedSummary {
  std::string model;
  std::string fingerprint;
  std::size_t photos = 0;
  std::size_t width = 0;
  /// Held-out patients whom the model trained on, and whom the table therefore lists under `train`.
  std::size_t patients_moved_to_train = 0;
  std::string output;
};
CLINICFACE_JSON(EmbedSummary, model, fingerprint, photos, width, patients_moved_to_train, output)

/// Writes the embedding table of every kept photo. `model` is as for `open_model`.
EmbedSummary embed(const Workspace& workspace, const std::string& model, const fs::path& output,
                   const Runtime& runtime);

/// Whether `embed` wrote this CSV, with the vectors in it or in the .npy beside it.
bool is_embedding_table(const fs::path& table);

}  // namespace clinicface
