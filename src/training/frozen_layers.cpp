#include "frozen_layers.h"

#include <algorithm>

#include "clinicface/core/progress.h"
#include "clinicface/network/passes.h"

namespace clinicface {
namespace {

constexpr std::size_t examples_per_call = 4096;

Inputs row_inputs(const Embeddings& rows, std::size_t rows_per_view) {
  return {Inputs::Type::float32,
          [&rows, rows_per_view](Example example, std::span<char> out) {
            bytes_of(rows[example.view * rows_per_view + example.row]).copy(out.data(), out.size());
          },
          rows_per_view, rows.size() / rows_per_view};
}

}  // namespace

std::size_t cached_views(const TrainingJob& job) {
  return std::clamp<std::size_t>(job.recipe.batch.max_cached_views / job.train.size(), 1,
                                 job.recipe.batch.views);
}

bool start_uses_cache(const Recipe& recipe) {
  return recipe.head_start == HeadStart::closed_form || recipe.head.learning_rate > 0 ||
         uses_centres(recipe.loss.kind);
}

FrozenLayers::FrozenLayers(const TrainingJob& job, const Engine& engine)
    : job_(job),
      engine_(engine),
      cut_(find_cut(job.untuned.graph, job.recipe.top_layer)),
      views_(cached_views(job)) {}

SplitInputs FrozenLayers::trunk_outputs() {
  if (!validation_cache_) {
    const Network trunk = slice(job_.parent ? *job_.parent : job_.untuned, 1, cut_);
    EmbedFunction runner;
    const auto run_trunk = [&](std::span<const CropView> crops) {
      job_.stop_if_asked();
      if (!runner) runner = engine_.crop_runner(trunk);
      return runner(crops);
    };
    train_cache_.emplace(job_.cache_folder / "train", trunk, run_trunk, job_.train, views_);
    validation_cache_.emplace(job_.cache_folder / "validation", trunk, run_trunk, job_.validation, 1);
  }
  return {train_cache_->inputs(), validation_cache_->inputs()};
}

LayerOutputs FrozenLayers::run_top(const Network& network, std::string_view end_layer) {
  return run(slice(network, cut_, find_cut(network.graph, end_layer)), trunk_outputs());
}

LayerOutputs FrozenLayers::run(const Network& part, const SplitInputs& inputs) const {
  const std::vector<Example> examples = stored_examples(inputs.train);
  LayerOutputs outputs{.validation =
                           engine_.run(part, inputs.validation, stored_examples(inputs.validation))};
  outputs.train.width = outputs.validation.width;
  outputs.train.values.reserve(examples.size() * outputs.train.width);
  Progress progress("upper layers", examples.size(), "images");
  for (std::size_t done = 0; done < examples.size(); done += examples_per_call) {
    job_.stop_if_asked();
    const Embeddings rows =
        engine_.run(part, inputs.train,
                    std::span(examples).subspan(done, std::min(examples_per_call, examples.size() - done)));
    outputs.train.values.insert(outputs.train.values.end(), rows.values.begin(), rows.values.end());
    progress.advance(rows.size());
  }
  return outputs;
}

SplitInputs FrozenLayers::as_inputs(const LayerOutputs& outputs) const {
  return {row_inputs(outputs.train, job_.train.size()),
          row_inputs(outputs.validation, job_.validation.size())};
}

}  // namespace clinicface
