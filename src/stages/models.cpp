#include "clinicface/stages/models.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "clinicface/core/build.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/release/manifest.h"
#include "clinicface/release/onnx_model.h"
#include "clinicface/stages/baseline_models.h"
#include "clinicface/stages/load_dataset.h"
#include "clinicface/stages/runs.h"
#include "engine.h"
#include "export_record.h"
#include "lineage.h"

namespace clinicface {
namespace {

/// Puts off the cost of `load`, which a full cache makes needless.
EmbedFunction when_needed(std::function<EmbedFunction()> load) {
  return
      [load = std::move(load), loaded = std::make_shared<EmbedFunction>()](std::span<const CropView> crops) {
        if (!*loaded) *loaded = load();
        return (*loaded)(crops);
      };
}

Model open_untuned(const Workspace* workspace, const Runtime& runtime) {
  const std::vector<Run> runs = workspace != nullptr ? finished_runs(*workspace) : std::vector<Run>();
  const bool all_compact = !runs.empty() && std::ranges::all_of(runs, [](const Run& run) {
    return run.backbone == Backbone::compact;
  });
  const auto network = std::make_shared<Network>(
      untuned_backbone(all_compact ? Backbone::compact : Backbone::facenet, {}, 0, runtime));
  return {"untuned", fingerprint_of(network->weights), {}, when_needed([=] {
            return crop_runner(*network, runtime);
          })};
}

[[maybe_unused]] Model open_onnx(const fs::path& path, const Workspace* workspace, const Runtime& runtime) {
  const MappedFile file(path);
  const auto run_folder = workspace != nullptr ? exporting_run(*workspace, path, file.bytes()) : std::nullopt;
  if (workspace != nullptr && !run_folder)
    log_warning(std::format("No run of this workspace made {}, so its training patients are not known.",
                            path.string()));
  const bool is_ours = run_folder || fs::exists(path.parent_path() / bundle_file::manifest);
  const OnnxInput input = is_ours ? OnnxInput() : runtime.onnx_input;
  const auto embed = [model = OnnxModel(file.bytes(), runtime.threads, input, path.string()),
                      path](std::span<const CropView> crops) {
    Embeddings embeddings = model.embed(crops);
    if (!std::ranges::all_of(embeddings.values, [](float value) { return std::isfinite(value); })) {
      throw InputError("{} gave an output that is not a number. Check the onnx_input settings.",
                       path.string());
    }
    return embeddings;
  };
  return {path.filename().string(), Fingerprint().add(file.bytes()).add(Json(input).dump()).hex(), run_folder,
          embed};
}

[[maybe_unused]] Model open_baseline(const std::string& name, const Workspace& workspace,
                                     const Runtime& runtime) {
  const auto dataset = std::make_shared<Dataset>(load_dataset(workspace));
  const std::string fingerprint =
      Fingerprint().add(name).add(select_photos(*dataset, Split::train).fingerprint()).hex();
  return {name, fingerprint, {}, when_needed([=] { return fit_baseline(name, *dataset, runtime.threads); })};
}

}  // namespace

Model open_model(const std::string& name, const Workspace* workspace, const Runtime& runtime) {
  if (name == "untuned" || (name.empty() && workspace == nullptr)) return open_untuned(workspace, runtime);
  const bool is_onnx = name.ends_with(".onnx");
  if (workspace == nullptr && !is_onnx)
    throw InputError("the model \"{}\" belongs to a workspace. Name that with -w WORK.", name);
  if constexpr (!is_trainer_build) {
    if (is_onnx) return open_onnx(name, workspace, runtime);
    if (is_baseline(name)) return open_baseline(name, *workspace, runtime);
  }
  const Run run = find_run(*workspace, name);
  return {run.name, run.fingerprint, run.folder,
          when_needed([=] { return crop_runner(load_network(run), runtime); })};
}

std::set<std::string> seen_patients(const Dataset& dataset, const Model& model) {
  return model.run_folder ? Lineage(*model.run_folder).held_out_patients_seen(dataset)
                          : std::set<std::string>();
}

ModelEmbeddings embed_held_out(const Workspace& workspace, const Dataset& dataset, const std::string& model,
                               const Runtime& runtime) {
  const Model opened = open_model(model, &workspace, runtime);
  const std::set<std::string> seen = seen_patients(dataset, opened);
  ModelEmbeddings result{opened.name, opened.fingerprint, opened.run_folder, {{dataset.samples.group_names}},
                         {},          seen.size()};
  for (std::size_t row = 0; row < dataset.samples.rows.size(); ++row) {
    const Sample& sample = dataset.samples.rows[row];
    if (sample.split == Split::train || seen.contains(sample.patient)) continue;
    result.dataset_rows.push_back(row);
    result.table.samples.rows.push_back(sample);
  }
  result.table.embeddings = embed_rows(workspace, dataset, result.dataset_rows, opened);
  return result;
}

}  // namespace clinicface
