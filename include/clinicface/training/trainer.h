#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>

#include "clinicface/training/learner.h"
#include "clinicface/training/photos.h"
#include "clinicface/training/state.h"

namespace clinicface {

/// The run stopped on request, with its state saved.
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("training is saved, and the same command carries it on.") {}
};

/// The inputs of one network for both sets of photos.
struct SplitInputs {
  Inputs train;
  Inputs validation;
};

/// The numerical work of training, which other modules supply.
struct Engine {
  /// Prepares frozen layers that take crops.
  std::function<EmbedFunction(const Network&)> crop_runner;
  /// Runs frozen layers that take features.
  std::function<Embeddings(const Network&, const Inputs&, std::span<const Example>)> run;
  std::function<std::unique_ptr<Learner>(const Network&, const SplitInputs&)> make_learner;
  /// The loss of a batch whose examples' rows are rows of the embeddings.
  std::function<double(const Embeddings&, const Batch&)> loss;
  /// Validation::error, from embeddings and their patients.
  std::function<double(const Embeddings&, std::span<const int>)> error;
};

struct TrainingJob {
  /// Resolved.
  Recipe recipe;
  std::uint64_t seed = 0;
  /// The backbone before any tuning.
  Network untuned;
  /// An earlier run's network, head included, to go on from.
  std::optional<Network> parent;
  PhotoSet train;
  PhotoSet validation;
  /// For the checkpoints and history.csv, and for the features of frozen layers.
  fs::path run_folder;
  fs::path cache_folder;
  /// Asked often. When it says yes, the run saves its state and throws Interrupted.
  std::function<bool()> stop_requested = [] { return false; };
  double seconds_between_checkpoints = 60;

  void stop_if_asked() const {
    if (stop_requested()) throw Interrupted();
  }
};

struct TrainedNetwork {
  Network network;
  RunHistory history;
};

/// Throws an InputError when either set of photos cannot form a triplet.
void require_triplets(const TrainingJob& job);

/// The most that the job's checkpoints and cached features will add to the disk.
std::size_t disk_bytes_needed(const TrainingJob& job);

/// Starts the head and runs the three phases, or carries on from the run folder's checkpoint.
TrainedNetwork train_network(const TrainingJob& job, const Engine& engine);

}  // namespace clinicface
