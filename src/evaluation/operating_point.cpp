#include "clinicface/evaluation/operating_point.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "clinicface/evaluation/last_visit.h"
#include "clinicface/matching/scores.h"

namespace clinicface {
namespace {

/// Doddington's rule: 30 errors fix a rate to within about 30%. They are counted in pairs of patients.
constexpr double errors_to_show_trr = 30;
/// The search threshold is far out in the tail, where it has to rest on fewer scores.
constexpr double errors_to_show_fpir = 10;
/// Fewer patients than this seldom include a pair who look alike, so their scores put a threshold too low.
constexpr std::size_t patients_to_meet_lookalikes = 8;
/// The write-up's best weight, which breaks ties among the others.
constexpr double usual_weight = 0.4;

std::vector<TemplateRecipe> candidate_recipes(const EvaluationOptions& options) {
  std::set<double> weights;
  for (int tenths = 1; tenths < 10; ++tenths) weights.insert(tenths / 10.0);
  if (options.weight) weights.insert(*options.weight);
  std::vector<TemplateRecipe> recipes{{TemplateRule::first}, {TemplateRule::last}, {TemplateRule::mean}};
  for (const double weight : weights) recipes.push_back({TemplateRule::ewma, weight});
  return recipes;
}

/// Halfway from `threshold` up to the lowest score of a returning patient, which refuses none of them.
double raised_into_gap(double threshold, const Cohort& validation, const TemplateRecipe& recipe,
                       int threads) {
  const std::vector<Probe> probes = run_last_visit(validation, recipe, std::nullopt, threads).probes;
  if (probes.empty()) return threshold;
  const double middle = (threshold + std::ranges::min(probes, {}, &Probe::own_score).own_score) / 2;
  return std::max(threshold, std::floor(middle * threshold_steps_per_unit) / threshold_steps_per_unit);
}

Calibration calibrate(const Cohort& validation, const TemplateRecipe& recipe, double target_trr,
                      int threads) {
  if (validation.patients.size() < 2) return {recipe};
  auto threshold =
      impostor_scores(validation, recipe, Twins::included, threads).threshold_for(1 - target_trr);
  if (threshold && validation.patients.size() < patients_to_meet_lookalikes)
    threshold = raised_into_gap(*threshold, validation, recipe, threads);
  const LastVisit result = run_last_visit(validation, recipe, threshold, threads);
  // With no templates in the subset, the costly TRR is skipped.
  const HeadlineRates rates =
      headline_rates(result, {all_trials(result).probes, std::vector<bool>(result.patients)});
  return {recipe, threshold, rates.tar.value, rates.top3.value};
}

const Calibration& best_allowed(const std::vector<Calibration>& candidates,
                                const EvaluationOptions& options) {
  return *std::ranges::max_element(candidates, {}, [&options](const Calibration& candidate) {
    const auto [rule, weight] = candidate.recipe;
    const bool allowed = options.weight ? rule == TemplateRule::ewma && weight == *options.weight
                                        : rule == options.template_rule.value_or(rule);
    return std::tuple(allowed, candidate.tar, candidate.top3, rule == TemplateRule::mean,
                      rule == TemplateRule::ewma, -std::abs(weight - usual_weight),
                      rule == TemplateRule::last);
  });
}

/// Twins are left out: no threshold parts them, and they do not grow in number with the gallery.
void choose_search_threshold(OperatingPoint& point, const Cohort& validation,
                             const EvaluationOptions& options, int threads) {
  const double pair_far =
      -std::expm1(std::log1p(-options.target_fpir) / static_cast<double>(options.gallery_size));
  const ScoreDistribution scores = impostor_scores(validation, recipe_of(point), Twins::left_out, threads);
  point.search_threshold = std::max(scores.threshold_for(pair_far), point.threshold);
  point.search_provisional =
      point.provisional || static_cast<double>(scores.size()) * pair_far < errors_to_show_fpir;
}

}  // namespace

EvaluationOptions resolved(EvaluationOptions options, const Samples& samples) {
  validate(options);
  if (options.gallery_size > 0) return options;
  std::set<std::string_view> ids;
  for (const Sample& sample : samples.rows) ids.insert(sample.patient);
  options.gallery_size = std::max<std::size_t>(ids.size(), 1);
  return options;
}

EvaluationOptions for_any_model(EvaluationOptions options, const Samples& samples) {
  options.threshold = options.search_threshold = std::nullopt;
  return resolved(options, samples);
}

ScoreDistribution impostor_scores(const Cohort& cohort, const TemplateRecipe& recipe, Twins twins,
                                  int threads) {
  std::vector<int> family_sizes(cohort.patients.size());
  for (const Patient& patient : cohort.patients) ++family_sizes[patient.family];
  const CohortPhotos photos = photos_of(cohort);
  std::vector<ScoreHistogram> parts(threads);
  score_all(photos.embeddings, enrolled_templates(cohort, recipe), threads, [&](const ScoreRun& run) {
    const std::size_t family = cohort.patients[photos.patients[run.probe]].family;
    run.visit_all_but(photos.patients[run.probe], [&](std::size_t first, std::span<const float> scores) {
      if (twins == Twins::included || family_sizes[family] == 1) return parts[run.worker].add(scores);
      for (std::size_t i = 0; i < scores.size(); ++i) {
        if (cohort.patients[first + i].family != family) parts[run.worker].add(scores[i]);
      }
    });
  });
  return ScoreDistribution(parts);
}

Choice choose_operating_point(const Cohort& validation, const EvaluationOptions& options, int threads) {
  Choice choice;
  for (const TemplateRecipe& recipe : candidate_recipes(options)) {
    choice.candidates.push_back(calibrate(validation, recipe, options.target_trr, threads));
  }
  const Calibration& best = best_allowed(choice.candidates, options);
  choice.best_ewma =
      best_allowed(choice.candidates, {.template_rule = TemplateRule::ewma, .weight = options.weight}).recipe;
  const auto patients = static_cast<double>(validation.patients.size());
  const bool too_few = patients * (patients - 1) / 2 * (1 - options.target_trr) < errors_to_show_trr;
  choice.point = {.template_rule = best.recipe.rule,
                  .weight = best.recipe.weight,
                  .threshold = options.threshold ? options.threshold : best.threshold,
                  .provisional = !options.threshold && too_few,
                  .search_threshold = options.search_threshold};
  if (!options.search_threshold) choose_search_threshold(choice.point, validation, options, threads);
  return choice;
}

}  // namespace clinicface
