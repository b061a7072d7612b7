#include "export_record.h"

#include <algorithm>
#include <set>

#include "clinicface/core/fingerprint.h"
#include "run_record.h"

namespace clinicface {
namespace {

constexpr int exports_format = 1;
constexpr const char* exports_name = "exports.json";

using Hashes = std::set<std::string>;

Hashes recorded_hashes(const fs::path& run_folder) {
  if (!fs::exists(run_folder / exports_name)) return {};
  return read_versioned_json(run_folder / exports_name, exports_format).value("sha256", Hashes());
}

Hashes onnx_hashes(const Manifest& manifest) {
  Hashes hashes;
  for (const auto& [name, file] : manifest.files) {
    if (name.ends_with(".onnx")) hashes.insert(file.sha256);
  }
  return hashes;
}

/// Every workspace has a run-1, so the name counts only where a key hides the run's fingerprint.
std::optional<fs::path> run_of(const Manifest& manifest, std::span<const Run> runs) {
  const auto run = std::ranges::find_if(runs, [&manifest](const Run& candidate) {
    return manifest.keyed ? candidate.name == manifest.run : candidate.fingerprint == manifest.fingerprint;
  });
  return run == runs.end() ? std::nullopt : std::optional(run->folder);
}

}  // namespace

std::optional<Manifest> present_manifest(const fs::path& folder) {
  try {
    return read_manifest(folder);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void record_export(const Workspace& workspace, const Manifest& manifest) {
  const std::optional<fs::path> run_folder = run_of(manifest, finished_runs(workspace));
  if (!run_folder) return;
  Hashes hashes = recorded_hashes(*run_folder);
  hashes.merge(onnx_hashes(manifest));
  write_json(*run_folder / exports_name, {{"format", exports_format}, {"sha256", hashes}});
}

std::optional<fs::path> exporting_run(const Workspace& workspace, const fs::path& file,
                                      std::string_view bytes) {
  const std::string hash = sha256(bytes);
  std::vector<Run> runs = finished_runs(workspace);
  for (const Run& run : runs) {
    if (recorded_hashes(run.folder).contains(hash)) return run.folder;
  }
  // The first release of the toolkit kept no such record.
  if (const auto present = present_manifest(workspace.release());
      present && onnx_hashes(*present).contains(hash)) {
    return run_of(*present, runs);
  }
  const fs::path bundle = fs::absolute(file).parent_path();
  const std::optional<Manifest> manifest = present_manifest(bundle);
  if (!manifest) return std::nullopt;
  const fs::path beside = bundle.parent_path() / "runs" / fs::path(manifest->run).filename();
  if (fs::exists(beside / model_file_name)) runs.insert(runs.begin(), open_run(beside));
  return run_of(*manifest, runs);
}

}  // namespace clinicface
