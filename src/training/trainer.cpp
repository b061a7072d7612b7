#include "clinicface/training/trainer.h"

#include <algorithm>
#include <array>

#include "clinicface/core/log.h"
#include "clinicface/core/stopwatch.h"
#include "clinicface/core/text.h"
#include "clinicface/network/passes.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/training/phase.h"
#include "start.h"

namespace clinicface {
namespace {

/// Small validation sets are drawn from several times over, so that their loss is steady.
constexpr int least_validation_batches = 8;

/// Drawn once, so that every epoch is judged on the same triplets.
std::vector<Batch> validation_batches(const TrainingJob& job) {
  const BatchSampler sampler(job.validation.labels, job.recipe.batch, 1);
  Random random(job.seed, "validation");
  std::vector<Batch> batches(std::max(sampler.steps_per_pass(), least_validation_batches));
  for (Batch& batch : batches) batch = sampler.draw(random);
  return batches;
}

class Trainer {
 public:
  Trainer(const TrainingJob& job, const Engine& engine)
      : job_(job),
        engine_(engine),
        graph_(with_head(job.untuned.graph)),
        validation_batches_(validation_batches(job)),
        frozen_(std::in_place, job, engine) {}

  TrainedNetwork run() {
    start();
    const std::array options{job_.recipe.head, job_.recipe.top, job_.recipe.all};
    std::vector<PhaseState>& phases = state_.history.phases;
    for (std::size_t index = 0; index < options.size(); ++index) {
      if (index == phases.size()) {
        phases.emplace_back();
        if (seconds() >= max_seconds(job_.recipe)) phases.back().end = PhaseEnd::max_time;
        if (options[index].learning_rate == 0 || options[index].max_epochs == 0)
          phases.back().end = PhaseEnd::skipped;
      }
      if (phases[index].end == PhaseEnd::running) train_phase(static_cast<int>(index) + 1, options[index]);
    }
    write_history();
    return {assemble_network(graph_, std::move(state_.best), "the trained network"), state_.history};
  }

 private:
  double seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }

  void start() {
    if (std::optional<TrainingState> saved = load_checkpoint(job_.run_folder)) {
      state_ = std::move(*saved);
      earlier_seconds_ = state_.history.seconds;
      log_info(
          std::format("Carrying on from the checkpoint, {} into the run", format_duration(earlier_seconds_)));
      return;
    }
    Start found = find_start(job_, engine_, *frozen_);
    state_ = std::move(found.state);
    backbone_outputs_ = std::move(found.backbone_outputs);
    log_info(std::format(
        "The untuned backbone's validation error is {:.2f}%. Training starts at {:.2f}%, from {}.",
        100 * state_.history.untuned_error, 100 * state_.history.start_error, state_.history.start));
  }

  void write_history() {
    state_.history.seconds = seconds();
    write_file(job_.run_folder / "history.csv", history_csv(state_.history));
  }

  void save_when_due(const Learner& learner) {
    const bool stopping = job_.stop_requested();
    if (!stopping && stopwatch_.seconds() < saved_at_seconds_ + job_.seconds_between_checkpoints) return;
    write_history();
    state_.learner = learner.state();
    save_checkpoint(job_.run_folder, state_);
    state_.learner.clear();
    saved_at_seconds_ = stopwatch_.seconds();
    if (stopping) throw Interrupted();
  }

  Validation validate(const Embeddings& embeddings) const {
    double sum = 0;
    for (const Batch& batch : validation_batches_) sum += engine_.loss(embeddings, batch);
    return {sum / static_cast<double>(validation_batches_.size()),
            engine_.error(embeddings, job_.validation.labels)};
  }

  /// Also lets go of what only earlier phases needed.
  SplitInputs inputs_for(int phase, const Network& whole) {
    if (phase == 1) {
      if (!backbone_outputs_) backbone_outputs_ = frozen_->run_top(whole, "head");
      return frozen_->as_inputs(*backbone_outputs_);
    }
    backbone_outputs_.reset();
    if (phase == 2) return frozen_->trunk_outputs();
    frozen_.reset();
    return {job_.train.inputs(), job_.validation.inputs()};
  }

  std::unique_ptr<Learner> make_learner(int phase) {
    Network whole{graph_, std::move(state_.best)};
    const SplitInputs inputs = inputs_for(phase, whole);
    const std::size_t first = phase == 3 ? 1 : find_cut(graph_, phase == 1 ? "head" : job_.recipe.top_layer);
    Network trained = slice(whole, first, graph_.size());
    state_.best = std::move(whole.weights);
    if (state_.best.contains(centres_name)) trained.weights[centres_name] = state_.best.at(centres_name);

    std::unique_ptr<Learner> learner = engine_.make_learner(trained, inputs);
    if (!state_.learner.empty()) learner->restore(std::exchange(state_.learner, {}));
    return learner;
  }

  void train_phase(int number, const PhaseOptions& options) {
    const std::unique_ptr<Learner> learner = make_learner(number);
    // Without a cache to fill, a recipe that alters its photos can draw a new view every time.
    const int views = job_.recipe.batch.views;
    const std::uint64_t uncached_views = views > 2 ? std::uint64_t{1} << 32 : views;
    const BatchSampler sampler(job_.train.labels, job_.recipe.batch,
                               number == 3 ? uncached_views : frozen_->views());
    const PhaseContext context{number,
                               options,
                               job_.recipe,
                               job_.seed,
                               sampler,
                               [this](const Embeddings& embeddings) { return validate(embeddings); },
                               [this] { return seconds(); },
                               [&] { save_when_due(*learner); }};
    PhaseState& phase = state_.history.phases.back();
    run_phase(context, *learner, phase, state_.best);
    log_info(phase.best_epoch == 0
                 ? std::format("phase {} brought nothing, so its starting weights stay", number)
                 : std::format("phase {} keeps the weights of epoch {}", number, phase.best_epoch));
  }

  const TrainingJob& job_;
  const Engine& engine_;
  Graph graph_;
  std::vector<Batch> validation_batches_;
  std::optional<FrozenLayers> frozen_;
  std::optional<LayerOutputs> backbone_outputs_;
  TrainingState state_;
  Stopwatch stopwatch_;
  double earlier_seconds_ = 0;
  double saved_at_seconds_ = 0;
};

}  // namespace

void require_triplets(const TrainingJob& job) {
  for (const auto& [split, photos] : {std::pair{"train", &job.train}, {"validation", &job.validation}}) {
    if (can_form_triplets(photos->labels)) continue;
    throw InputError(
        "the {} split cannot form a triplet: it has {} of {}. It needs two patients, one of them "
        "with two photos. Add photos, or move patients with a split column.",
        split, counted(photos->size(), "usable photo"), counted(photos->patients.size(), "patient"));
  }
}

TrainedNetwork train_network(const TrainingJob& job, const Engine& engine) {
  require_triplets(job);
  return Trainer(job, engine).run();
}

}  // namespace clinicface
