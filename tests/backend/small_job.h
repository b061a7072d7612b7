#pragma once

#include "clinicface/backend/inference.h"
#include "clinicface/backend/learner.h"
#include "clinicface/core/log.h"
#include "clinicface/synthetic/photos.h"
#include "support/files.h"

namespace clinicface {

/// A few steps of each phase on the compact network. Its validation error falls at every look, so that
/// each phase keeps its last weights.
struct SmallJob {
  SmallJob() {
    set_quiet(true);
    static const Dataset dataset = draw_dataset(plan_clinic({.patients = 20, .photos = 80}));
    job.train = select_photos(dataset, Split::train);
    job.validation = select_photos(dataset, Split::validation);
    job.untuned.graph = backbone_graph(Backbone::compact);
    initialise_missing_weights(job.untuned, 0);
    job.cache_folder = folder / "cache";
  }

  TrainedNetwork train(const std::string& name) {
    job.recipe = resolved(recipe);
    job.run_folder = folder / name;
    const Engine engine{
        [this](const Network& network) { return torch_runner(network, device, 1); },
        [this](const Network& network, const Inputs& inputs, std::span<const Example> examples) {
          return run_network(network, inputs, examples, device, 1);
        },
        [this](const Network& network, const SplitInputs& inputs) {
          return make_learner(network, inputs, job.recipe, device, 1, gpu);
        },
        [this](const Embeddings&, const Batch&) { return falling_loss -= fall; },
        [](const Embeddings&, std::span<const int>) { return 0.5; }};
    return train_network(job, engine);
  }

  test::ScratchFolder folder;
  TrainingJob job;
  Device device = Device::cpu;
  GpuOptions gpu;
  double falling_loss = 0;
  /// What the validation loss falls by at each look.
  double fall = 1;
  Recipe recipe{.backbone = Backbone::compact,
                .head_start = HeadStart::random,
                .batch = {.triplets = 3, .patients = 3, .photos_per_patient = 3, .views = 3},
                .head = {1e-3, 2, 2},
                .top = {1e-4, 2, 2},
                .all = {1e-5, 2, 2},
                .top_layer = "stage_3",
                .criterion = Criterion::loss,
                .batch_statistics = true};
};

}  // namespace clinicface
