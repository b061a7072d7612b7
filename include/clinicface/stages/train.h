#pragma once

#include <cstdint>
#include <string>

#include "clinicface/stages/runtime.h"
#include "clinicface/stages/workspace.h"
#include "clinicface/training/options.h"

namespace clinicface {

struct TrainOptions : Recipe {
  /// The run's name. When empty, runs are numbered.
  std::string name;
  /// An earlier run to go on from: its name, or its folder in another workspace.
  std::string from;
  /// The backbone's starting weights, as .pt or safetensors. When empty, FaceNet's published ones.
  std::string weights;
  /// A kill loses at most about this much work.
  double checkpoint_seconds = 60;
  GpuOptions gpu;
};
NLOHMANN_DEFINE_DERIVED_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TrainOptions, Recipe, name, from, weights,
                                                        checkpoint_seconds, gpu)

/// In stages/train_summary.h.
struct TrainSummary;

/// Trains on the workspace's split. The same data and settings give the same run, which carries on if it
/// was stopped and is not trained again if it finished. Anything else is a new run.
TrainSummary train(const Workspace& workspace, const TrainOptions& options, std::uint64_t seed,
                   const Runtime& runtime);

}  // namespace clinicface
