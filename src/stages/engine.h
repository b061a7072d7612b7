#pragma once

#include "clinicface/stages/runtime.h"
#include "clinicface/training/trainer.h"

namespace clinicface {

/// The fastest way on this machine to run a network that takes crops: ONNX Runtime on a CPU, and
/// LibTorch on a GPU or in the trainer build.
EmbedFunction crop_runner(const Network& network, const Runtime& runtime);

/// Joins the backend and the evaluator into what the trainer needs. `recipe` is resolved.
Engine make_engine(const Recipe& recipe, const GpuOptions& gpu, const Runtime& runtime);

/// A backbone before any tuning: the weights in `file`, or else FaceNet's published ones, or else noise.
Network untuned_backbone(Backbone backbone, const fs::path& file, std::uint64_t seed, const Runtime& runtime);

}  // namespace clinicface
