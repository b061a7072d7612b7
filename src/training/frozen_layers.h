#pragma once

#include <optional>

#include "clinicface/training/feature_cache.h"
#include "clinicface/training/trainer.h"

namespace clinicface {

/// A layer's outputs: every view of the training photos, view after view, and the validation photos.
struct LayerOutputs {
  Embeddings train;
  Embeddings validation;
};

/// How many views of each training photo the job caches.
std::size_t cached_views(const TrainingJob& job);
/// Whether finding the start, or phase 1, reads the trunk's outputs.
bool start_uses_cache(const Recipe& recipe);

/// Runs the layers that a phase leaves alone. The trunk, which is the backbone below `top_layer`, runs
/// only once, when it is first needed.
class FrozenLayers {
 public:
  FrozenLayers(const TrainingJob& job, const Engine& engine);

  std::size_t views() const { return views_; }
  /// The inputs of the layers from `top_layer` up.
  SplitInputs trunk_outputs();
  /// Runs `network` from `top_layer` up to but not including `end_layer`.
  LayerOutputs run_top(const Network& network, std::string_view end_layer);
  /// Runs a part of a network on the outputs of the part before it.
  LayerOutputs run(const Network& part, const SplitInputs& inputs) const;
  /// Valid while `outputs` lives.
  SplitInputs as_inputs(const LayerOutputs& outputs) const;

 private:
  const TrainingJob& job_;
  const Engine& engine_;
  std::size_t cut_;
  std::size_t views_;
  std::optional<FeatureCache> train_cache_;
  std::optional<FeatureCache> validation_cache_;
};

}  // namespace clinicface
