#include "clinicface/stages/runs.h"

#include "clinicface/core/text.h"
#include "clinicface/network/safetensors.h"
#include "lineage.h"
#include "run_record.h"

namespace clinicface {
namespace {

constexpr const char* record_name = "run.json";

RunRecord read_record(const fs::path& run_folder) {
  try {
    return read_versioned_json(run_folder / record_name, RunRecord().format).get<RunRecord>();
  } catch (const Json::exception&) {
    throw InputError("{} is damaged. Restore it, or move its run out of the workspace.",
                     (run_folder / record_name).string());
  }
}

Run run_of(const fs::path& folder, const RunRecord& record) {
  return {folder.filename().string(), folder, record.backbone, record.model_fingerprint};
}

}  // namespace

std::map<std::string, RunRecord> read_run_records(const Workspace& workspace) {
  std::map<std::string, RunRecord> records;
  std::error_code none_yet;
  for (const fs::path& folder : fs::directory_iterator(workspace.runs(), none_yet)) {
    if (fs::exists(folder / record_name)) records[folder.filename().string()] = read_record(folder);
  }
  return records;
}

void write_run_record(const fs::path& run_folder, const RunRecord& record) {
  write_json(run_folder / record_name, record);
}

Run open_run(const fs::path& run_folder) {
  const RunRecord record = read_record(run_folder);
  if (record.finish_order == 0)
    throw InputError("{} has not finished. Run its train command again.", run_folder.string());
  return run_of(run_folder, record);
}

std::vector<Run> finished_runs(const Workspace& workspace) {
  std::multimap<int, Run> ordered;
  for (const auto& [name, record] : read_run_records(workspace)) {
    if (record.finish_order > 0)
      ordered.emplace(record.finish_order, run_of(workspace.runs() / name, record));
  }
  std::vector<Run> runs;
  runs.reserve(ordered.size());
  for (const auto& [order, run] : ordered) runs.push_back(run);
  return runs;
}

Run find_run(const Workspace& workspace, const std::string& name) {
  const std::vector<Run> runs = finished_runs(workspace);
  if (runs.empty())
    throw InputError("{0} has no finished run. Make one with: clinicface train -w {0}",
                     workspace.root().string());
  if (name.empty()) return runs.back();
  std::vector<std::string> names;
  for (const Run& run : runs) {
    if (run.name == name) return run;
    names.push_back(run.name);
  }
  throw InputError("{} has no finished run \"{}\". Its runs are: {}.", workspace.root().string(), name,
                   joined(names));
}

Network load_network(const Run& run) {
  const fs::path path = run.folder / model_file_name;
  Weights weights = read_safetensors(path).weights;
  if (fingerprint_of(weights) != run.fingerprint) {
    throw InputError("{} is not the model that this run trained. Restore it from a good copy.",
                     path.string());
  }
  return assemble_network(with_head(backbone_graph(run.backbone)), std::move(weights), path.string());
}

std::vector<std::string> runs_trained_on(const Workspace& workspace,
                                         std::span<const std::string> patient_ids) {
  std::vector<std::string> names;
  for (const auto& [name, record] : read_run_records(workspace)) {
    if (Lineage(workspace.runs() / name).includes_any(patient_ids)) names.push_back(name);
  }
  return names;
}

}  // namespace clinicface
