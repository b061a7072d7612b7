#include "start.h"

#include <algorithm>

#include "clinicface/network/passes.h"
#include "clinicface/training/head_start.h"

namespace clinicface {
namespace {

/// A later start replaces an earlier one only when it saves this share of its errors, and this share of one
/// validation patient's pairs. A smaller gain on a few patients may be chance.
constexpr double least_share_of_errors = 0.1;
constexpr double least_share_of_a_patient = 0.25;
/// What is left of each residual branch in the last stage, in the damped start.
constexpr float damping = 0.2F;
/// Few patients show the strongest variation, such as age and pose, but not the weak directions. The first
/// removes the former and leaves the latter alone; the second trusts every direction.
constexpr Whitening cautious_whitening{.shrinkage = 5, .power = 1};
constexpr Whitening full_whitening{.shrinkage = 0.2, .power = 0.5};

Network head_of(const Network& network) {
  return slice(network, find_cut(network.graph, "head"), network.graph.size());
}

void overwrite(Network& network, const Weights& weights) {
  for (const auto& [name, tensor] : weights) network.weights[name] = tensor;
}

void scale_tensor(Network& network, const std::string& name) {
  for (float& value : network.weights.at(name).values) value *= damping;
}

/// Weakens the residual branches from `first` up. False when there are none. The factor goes into the batch
/// norms that feed each branch's last convolution, so that Adam's steps on that one are weakened too.
bool damp_residuals(Network& network, std::size_t first) {
  const Graph& graph = network.graph;
  bool found = false;
  for (const Node& node : std::span(graph).subspan(first)) {
    if (!std::holds_alternative<op::Residual>(node.operation)) continue;
    found = true;
    const Node& convolution = graph[node.inputs[1]];
    scale_tensor(network, convolution.name + ".bias");
    for (const std::size_t relu : graph[convolution.inputs[0]].inputs) {
      for (const char* part : {".weight", ".bias"})
        scale_tensor(network, graph[graph[relu].inputs[0]].name + part);
    }
  }
  return found;
}

class StartSearch {
 public:
  StartSearch(const TrainingJob& job, const Engine& engine, FrozenLayers& frozen)
      : job_(job), engine_(engine), frozen_(frozen) {
    for (std::size_t view = 0; view < frozen.views(); ++view)
      labels_.insert(labels_.end(), job.train.labels.begin(), job.train.labels.end());
  }

  Start run() {
    Network given = job_.parent.value_or(Network{with_head(job_.untuned.graph), job_.untuned.weights});
    initialise_missing_weights(given, job_.seed);
    const Recipe& recipe = job_.recipe;
    const std::string given_name = job_.parent ? "the earlier run" : "a random head";
    const bool is_fitted = recipe.head_start == HeadStart::closed_form;
    RunHistory& history = best_.state.history;
    if (!start_uses_cache(recipe)) {
      history = {given_name, error_from_crops(job_.untuned), error_from_crops(given)};
      best_.state.best = std::move(given.weights);
      return std::move(best_);
    }
    const LayerOutputs outputs = frozen_.run_top(given, "head");
    history.untuned_error = job_.parent ? error_from_crops(job_.untuned)
                                        : engine_.error(outputs.validation, job_.validation.labels);
    if (job_.parent || !is_fitted) consider(given, outputs, given_name);
    if (is_fitted) consider_fitted(std::move(given), outputs);
    if (uses_centres(recipe.loss.kind)) best_.state.best[centres_name] = patient_centres();
    return std::move(best_);
  }

 private:
  double error_from_crops(const Network& network) const {
    return engine_.error(engine_.crop_runner(network)(job_.validation.crops), job_.validation.labels);
  }

  double least_gain() const {
    return std::max(least_share_of_errors * best_.state.history.start_error,
                    least_share_of_a_patient / static_cast<double>(job_.validation.patients.size()));
  }

  void consider(const Network& network, const LayerOutputs& outputs, std::string name) {
    const Embeddings embeddings = engine_.run(head_of(network), frozen_.as_inputs(outputs).validation,
                                              plain_examples(0, job_.validation.size()));
    const double error = engine_.error(embeddings, job_.validation.labels);
    RunHistory& history = best_.state.history;
    if (best_.backbone_outputs && error > history.start_error - least_gain()) return;
    history.start = std::move(name);
    history.start_error = error;
    best_.state.best = network.weights;
    best_.backbone_outputs = outputs;
  }

  void consider_fitted(Network network, const LayerOutputs& outputs) {
    const HeadFit fit(outputs.train, labels_);
    overwrite(network, fit.projection(job_.seed));
    consider(network, outputs, "a projection of the backbone's outputs");
    if (!job_.parent && best_.state.history.start_error >= least_gain()) consider_damped(network);
    overwrite(network, fit.whitening({}, job_.seed));
    consider(network, outputs, "a whitening of the backbone's outputs");
  }

  /// FaceNet's last blocks discard much that did not tell its adults apart. Weakening them lets that through.
  void consider_damped(Network network) {
    if (!damp_residuals(network, find_cut(network.graph, job_.recipe.top_layer))) return;
    const LayerOutputs pooled = frozen_.run_top(network, "last_linear");
    overwrite(network, fit_bottleneck(pooled.train, labels_, job_.seed));
    const Network bottleneck =
        slice(network, find_cut(network.graph, "last_linear"), find_cut(network.graph, "head"));
    const LayerOutputs outputs = frozen_.run(bottleneck, frozen_.as_inputs(pooled));
    const HeadFit fit(outputs.train, labels_);
    overwrite(network, fit.whitening(cautious_whitening, job_.seed));
    consider(network, outputs, "damped last blocks and a cautious whitening");
    overwrite(network, fit.whitening(full_whitening, job_.seed));
    consider(network, outputs, "damped last blocks and a full whitening");
  }

  /// Each training patient's mean embedding.
  Tensor patient_centres() const {
    const Network head = head_of({with_head(job_.untuned.graph), best_.state.best});
    const Embeddings embeddings = frozen_.run(head, frozen_.as_inputs(*best_.backbone_outputs)).train;
    std::vector<Template> means(job_.train.patients.size());
    for (std::size_t row = 0; row < embeddings.size(); ++row)
      add_to_template(means[labels_[row]], embeddings[row], TemplateRule::mean);
    Embeddings centres;
    for (const Template& mean : means) centres.push_back(unit_length(mean.values));
    return {{std::ssize(means), embedding_width}, std::move(centres.values)};
  }

  const TrainingJob& job_;
  const Engine& engine_;
  FrozenLayers& frozen_;
  /// The patient of each row of LayerOutputs::train.
  std::vector<int> labels_;
  Start best_;
};

}  // namespace

Start find_start(const TrainingJob& job, const Engine& engine, FrozenLayers& frozen) {
  return StartSearch(job, engine, frozen).run();
}

}  // namespace clinicface
