#include "engine.h"

#include <array>

#include "clinicface/backend/inference.h"
#include "clinicface/backend/learner.h"
#include "clinicface/core/build.h"
#include "clinicface/evaluation/all_pairs.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/pretrained/files.h"
#include "clinicface/pretrained/weight_file.h"
#include "clinicface/release/onnx_model.h"
#include "clinicface/release/onnx_writer.h"

namespace clinicface {
namespace {

/// One rate alone jumps about on a few validation patients, and is soon zero on easy ones.
constexpr std::array validation_fars{0.1, 0.03, 0.01, 0.003, 0.001};

double validation_error(const Embeddings& embeddings, std::span<const int> labels, int threads) {
  const ScoreSets scores = all_pair_scores(embeddings, labels, threads);
  double misses = 0;
  for (const double far : validation_fars) misses += 1 - scores.tar_at_far(far).value();
  return misses / validation_fars.size();
}

}  // namespace

EmbedFunction crop_runner(const Network& network, const Runtime& runtime) {
  if constexpr (!is_trainer_build) {
    if (resolve_device(runtime.device) == Device::cpu) {
      return [model = OnnxModel(write_onnx(network), runtime.threads)](std::span<const CropView> crops) {
        return model.run(crops);
      };
    }
  }
  return torch_runner(network, runtime.device, runtime.threads);
}

Engine make_engine(const Recipe& recipe, const GpuOptions& gpu, const Runtime& runtime) {
  // Validation patients have no centres, so a loss that needs them is stood in for by the default one.
  const LossOptions loss = uses_centres(recipe.loss.kind) ? resolved(LossOptions()) : recipe.loss;
  return {
      [runtime](const Network& network) { return crop_runner(network, runtime); },
      [runtime](const Network& network, const Inputs& inputs, std::span<const Example> examples) {
        return run_network(network, inputs, examples, runtime.device, runtime.threads);
      },
      [recipe, gpu, runtime](const Network& network, const SplitInputs& inputs) {
        return make_learner(network, inputs, recipe, runtime.device, runtime.threads, gpu);
      },
      [loss](const Embeddings& embeddings, const Batch& batch) { return loss_of(embeddings, batch, loss); },
      [runtime](const Embeddings& embeddings, std::span<const int> labels) {
        return validation_error(embeddings, labels, runtime.threads);
      }};
}

Network untuned_backbone(Backbone backbone, const fs::path& file, std::uint64_t seed,
                         const Runtime& runtime) {
  if (backbone == Backbone::compact && file.empty()) {
    Network network{backbone_graph(backbone)};
    initialise_missing_weights(network, seed);
    return network;
  }
  const fs::path path = file.empty() ? find_pretrained(PretrainedFile::facenet, runtime.model_folders) : file;
  return assemble_network(backbone_graph(backbone), read_weight_file(path), path.string());
}

}  // namespace clinicface
