#include "clinicface/core/progress.h"
#include "clinicface/stages/generate.h"
#include "clinicface/stages/split.h"
#include "generated_truth.h"

namespace clinicface {

GenerateSummary generate_crops(const fs::path& folder, const ClinicOptions& options, const Runtime& runtime) {
  const Clinic clinic = plan_clinic(options);
  const Prepared prepared = perfectly_prepared(clinic);
  const Workspace workspace = Workspace::create(folder);
  if (fs::exists(workspace.photo_table()) &&
      !file_holds(workspace.photo_table(), photo_table_csv(prepared.table)))
    throw InputError("the workspace {} holds other photos. Give a new or empty folder.", folder.string());

  const DataFiles files(workspace);
  CropStore store(files.crops);
  const std::vector<PhotoRecord>& rows = prepared.table.rows;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].kept() && store.find(rows[i].crop_key) == nullptr) missing.push_back(i);
  }
  require_disk_space(folder, missing.size() * crop_bytes, "the generated crops");
  Progress progress("Drawing", missing.size());
  parallel_for(missing.size(), runtime.threads, [&](std::size_t i, int) {
    store.add(rows[missing[i]].crop_key, draw_crop(clinic, missing[i]), "");
    progress.advance();
  });
  store.flush();
  write_prepared(workspace, prepared);
  split(workspace, {}, options.seed);

  GenerateSummary summary = summary_of(clinic, workspace.photo_table(), files.links);
  summary.up_to_date = missing.empty();
  return summary;
}

}  // namespace clinicface
