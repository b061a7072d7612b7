#include "clinicface/stages/train.h"

#include <algorithm>

#include "clinicface/backend/inference.h"
#include "clinicface/core/blas_threads.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/text.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/stages/doctor.h"
#include "clinicface/stages/load_dataset.h"
#include "engine.h"
#include "lineage.h"
#include "run_record.h"

namespace clinicface {
namespace {

using Records = std::map<std::string, RunRecord>;

void check_name(const std::string& name) {
  const bool is_plain =
      std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; });
  require_setting(is_plain && name.size() <= 64 && !name.starts_with('-') && name != "untuned" &&
                      name != "eigenfaces" && name != "fisherfaces",
                  "train.name", name,
                  "at most 64 letters, digits, - and _, and not the name of a built-in model");
}

/// The run that has these inputs, or else a name that nothing has.
std::string choose_name(const Workspace& workspace, const Records& records, const std::string& asked,
                        const std::string& inputs) {
  for (const auto& [name, record] : records) {
    if (record.inputs == inputs && (asked.empty() || asked == name)) return name;
  }
  const auto is_taken = [&](const std::string& name) {
    return fs::exists(workspace.runs() / name / "run.json") ||
           fs::exists(workspace.runs() / name / model_file_name);
  };
  if (!asked.empty() && is_taken(asked)) {
    throw InputError(
        "the run \"{}\" was made from other data or settings, and is never overwritten. Choose another name.",
        asked);
  }
  std::string name = asked;
  for (std::size_t number = records.size() + 1; name.empty() || is_taken(name); ++number)
    name = std::format("run-{}", number);
  return name;
}

std::optional<Run> find_parent(const Workspace& workspace, const TrainOptions& options) {
  if (options.from.empty()) return std::nullopt;
  Run parent = options.from.find('/') == std::string::npos ? find_run(workspace, options.from)
                                                           : open_run(options.from);
  require_setting(parent.backbone == options.backbone, "train.backbone", options.backbone,
                  std::format("\"{}\", as in the run that it goes on from", enum_name(parent.backbone)));
  return parent;
}

TrainSummary summarise(const TrainingJob& job, const RunHistory& history, Device device) {
  TrainSummary summary{.run = job.run_folder.filename().string(),
                       .device = device,
                       .train_patients = job.train.patients.size(),
                       .train_photos = job.train.size(),
                       .validation_patients = job.validation.patients.size(),
                       .validation_photos = job.validation.size(),
                       .start = history.start,
                       .untuned_error = history.untuned_error,
                       .error = history.start_error,
                       .seconds = history.seconds};
  for (const PhaseState& phase : history.phases) {
    PhaseSummary& row = summary.phases.emplace_back(phase.end);
    if (phase.epochs.empty()) continue;
    row.epochs = phase.epochs.back().epoch;
    row.best_epoch = phase.best_epoch;
    row.validation = phase.epochs.at(phase.best_epoch).validation;
    row.seconds = phase.epochs.back().seconds - phase.epochs.front().seconds;
    if (phase.images > 0) row.images_per_second = static_cast<double>(phase.images) / phase.step_seconds;
    summary.error = row.validation->error;
  }
  summary.worse_than_untuned = summary.error > summary.untuned_error;
  return summary;
}

/// Writes what a run keeps besides its weights. The record comes last, since it marks the run as begun.
void begin_run(const TrainingJob& job, const Dataset& dataset, Lineage lineage, TrainOptions options,
               const RunRecord& record) {
  lineage.add_training_split(dataset);
  lineage.write(job.run_folder);
  static_cast<Recipe&>(options) = job.recipe;
  options.name.clear();
  write_json(job.run_folder / "config.json", {{"seed", job.seed}, {"train", options}});
  write_run_record(job.run_folder, record);
}

void train_to_the_end(TrainingJob& job, const GpuOptions& gpu, const Runtime& runtime, RunRecord& record) {
  const Device device = resolve_device(runtime.device);
  log_info(std::format("Training {} on {} of {} ({})", job.run_folder.filename().string(),
                       counted(job.train.size(), "photo"), counted(job.train.patients.size(), "patient"),
                       enum_name(device)));
  require_disk_space(job.run_folder, disk_bytes_needed(job), "the checkpoints and the cached features");

  const BlasThreads blas_threads(runtime.threads);
  job.stop_requested = runtime.watch_for_stop();
  const TrainedNetwork trained = train_network(job, make_engine(job.recipe, gpu, runtime));
  write_safetensors(job.run_folder / model_file_name, trained.network.weights,
                    {{"format", "1"}, {"backbone", enum_name(record.backbone)}});
  record.model_fingerprint = fingerprint_of(trained.network.weights);
  record.summary = summarise(job, trained.history, device);
}

}  // namespace

TrainSummary train(const Workspace& workspace, const TrainOptions& options, std::uint64_t seed,
                   const Runtime& runtime) {
  check_name(options.name);
  TrainingJob job{.recipe = resolved(options),
                  .seed = seed,
                  .cache_folder = workspace.cache() / "features",
                  .seconds_between_checkpoints = options.checkpoint_seconds};
  resolve_device(runtime.device);
  const std::optional<Run> parent = find_parent(workspace, options);
  const Lineage lineage = parent ? Lineage(parent->folder) : Lineage();
  const Dataset dataset = load_dataset(workspace);
  job.train = select_photos(dataset, Split::train);
  const std::set<std::string> seen = lineage.held_out_patients_seen(dataset);
  job.validation = select_photos(dataset, Split::validation, job.recipe.max_validation_photos,
                                 [&](const std::string& patient) { return seen.contains(patient); });
  require_triplets(job);
  job.untuned = untuned_backbone(options.backbone, options.weights, seed, runtime);

  RunRecord record{
      .data_fingerprint = Fingerprint().add(job.train.fingerprint()).add(job.validation.fingerprint()).hex(),
      .seed = seed,
      .backbone = options.backbone,
      .parent = parent ? parent->fingerprint : "",
      .versions = library_versions()};
  record.inputs = Fingerprint()
                      .add(record.data_fingerprint)
                      .add(Json(job.recipe).dump())
                      .add(seed)
                      .add(record.parent)
                      .add(fingerprint_of(job.untuned.weights))
                      .hex();
  const Records records = read_run_records(workspace);
  const std::string name = choose_name(workspace, records, options.name, record.inputs);
  job.run_folder = workspace.runs() / name;
  if (records.contains(name)) {
    record = records.at(name);
  } else {
    begin_run(job, dataset, lineage, options, record);
  }

  const bool up_to_date = record.finish_order > 0 && fs::exists(job.run_folder / model_file_name);
  if (!up_to_date) {
    if (parent) job.parent = load_network(*parent);
    train_to_the_end(job, options.gpu, runtime, record);
  }
  // A run that is asked for again becomes the latest, which is the one that later commands mean.
  record.finish_order = 1;
  for (const auto& [other, earlier] : records) {
    if (other != name) record.finish_order = std::max(record.finish_order, earlier.finish_order + 1);
  }
  write_run_record(job.run_folder, record);
  remove_checkpoints(job.run_folder);
  job.stop_if_asked();
  record.summary.value().up_to_date = up_to_date;
  return *record.summary;
}

}  // namespace clinicface
