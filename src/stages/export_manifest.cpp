#include "export_manifest.h"

#include <algorithm>

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/dataset/photo_table.h"
#include "clinicface/pretrained/files.h"
#include "clinicface/stages/evaluate_summary.h"
#include "clinicface/vision/face_options.h"

namespace clinicface {
namespace {

/// `base`, but for the settings that `requested` changes from their defaults.
EvaluateOptions overlaid(Json base, const EvaluateOptions& requested) {
  const Json defaults = EvaluateOptions();
  const Json changes = requested;
  for (const auto& [key, value] : changes.items()) {
    if (value != defaults.at(key)) base[key] = value;
  }
  if (requested.template_rule && requested.template_rule != TemplateRule::ewma)
    base["weight"] = requested.weight;
  if (requested.weight) base["template_rule"] = requested.template_rule;
  return base.get<EvaluateOptions>();
}

/// Scores mean something else under each model, so a threshold cannot move from one to another.
void drop_thresholds(Json& settings, const Metrics& report) {
  for (const char* key : {"threshold", "search_threshold"}) {
    if (settings[key].is_null()) continue;
    log_warning(std::format("The report's {} of {} was set for the model {}, so the export chooses its own.",
                            key, settings[key].dump(), report.model));
    settings[key] = nullptr;
  }
}

/// The kept photos, by what found their landmarks.
std::map<std::string, std::size_t> count_landmark_sources(const Workspace& workspace) {
  const PhotoTable table = read_photo_table(workspace.photo_table());
  const std::size_t column = std::ranges::find(table.detail_names, "landmarks") - table.detail_names.begin();
  std::map<std::string, std::size_t> counts;
  for (const PhotoRecord& row : table.rows) {
    if (row.kept()) ++counts[row.details.at(column)];
  }
  return counts;
}

PretrainedPart published_part(PretrainedFile file, std::string role) {
  const Publication& publication = publication_of(file);
  return {publication.credit, std::move(role), publication.address, publication.licence};
}

std::optional<PretrainedPart> starting_weights(const Run& run) {
  const std::string role = "The starting weights of the backbone";
  if (!read_json(run.folder / "config.json").value(Json::json_pointer("/train/weights"), "").empty()) {
    return PretrainedPart{"A file that the trainer chose with train.weights", role, "Not known to clinicface",
                          "Not known to clinicface: ask whoever trained the model"};
  }
  if (run.backbone != Backbone::facenet) return std::nullopt;
  return published_part(PretrainedFile::facenet, role);
}

std::vector<PretrainedPart> parts_of(Detector detector) {
  const std::string finder = "Found the faces; not in the bundle";
  const PretrainedPart landmarks{
      "dlib's 68-point landmark model by Davis King", "Found the landmarks; not in the bundle",
      "https://github.com/davisking/dlib-models",
      "For non-commercial use only, by the terms of the iBUG 300-W data that trained it"};
  if (detector == Detector::yunet) return {published_part(PretrainedFile::yunet, finder)};
  if (detector == Detector::hog) {
    return {{"dlib's HOG face detector by Davis King", finder, "https://github.com/davisking/dlib",
             "Boost Software License 1.0"},
            landmarks};
  }
  return {{"OpenCV's frontal face cascade by Rainer Lienhart", finder, "https://github.com/opencv/opencv",
           "Intel License Agreement for Open Source Computer Vision Library"},
          landmarks};
}

}  // namespace

Metrics metrics_for_release(const Workspace& workspace, const Run& run, const EvaluateOptions& requested,
                            const Runtime& runtime) {
  EvaluateOptions options = requested;
  fs::path folder;
  if (const fs::path file = workspace.report() / "metrics.json"; fs::exists(file)) {
    const auto report = read_versioned_json(file, metrics_format).get<Metrics>();
    const bool same_model = report.model_fingerprint == run.fingerprint;
    Json settings = report.settings;
    if (!same_model) drop_thresholds(settings, report);
    options = overlaid(settings, requested);
    if (!same_model || Json(options) != report.settings) {
      folder = run.folder / "report";
      log_info(std::format(
          "{} is of another model or other settings, and is left alone. This export's report is in {}.",
          workspace.report().string(), folder.string()));
    }
  }
  Metrics metrics = evaluate(workspace, options, run.name, runtime, folder).metrics;
  if (!metrics.threshold) {
    throw InputError(
        "a bundle needs a threshold, and choosing one takes at least two validation patients. Add patients, "
        "or run `evaluate --threshold T` first.");
  }
  return metrics;
}

Manifest describe_release(const Workspace& workspace, const Run& run, const Metrics& metrics,
                          const std::optional<TemplateKey>& key) {
  Manifest manifest = new_manifest();
  manifest.run = run.name;
  manifest.keyed = key.has_value();
  manifest.fingerprint = key ? Fingerprint().add(run.fingerprint).add(key->id).hex() : run.fingerprint;
  manifest.templates = {metrics.template_rule, metrics.weight};
  manifest.verification = {
      metrics.threshold,
      metrics.provisional,
      {{"tar", metrics.test.tar}, {"trr", metrics.test.trr}, {"top3", metrics.test.top3}}};
  manifest.search = {
      metrics.search_threshold,
      metrics.search_provisional,
      {{"fpir", metrics.search.fpir}, {"fnir", metrics.search.fnir}, {"expected", metrics.search.expected}}};
  manifest.lag_limit_days = metrics.lag.limit_days;
  if (const auto weights = starting_weights(run)) manifest.pretrained.push_back(*weights);

  Alignment& alignment = manifest.alignment;
  alignment.photos_by_source = count_landmark_sources(workspace);
  alignment.detector = enum_name(FaceOptions().detector);
  for (const std::string& name : enum_names(Detector{})) {
    if (!alignment.photos_by_source.contains(name)) continue;
    alignment.detector = name;
    std::ranges::copy(parts_of(parse_enum<Detector>(name)), std::back_inserter(manifest.pretrained));
  }
  return manifest;
}

}  // namespace clinicface
