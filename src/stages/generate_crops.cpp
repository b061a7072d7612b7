#include <algorithm>

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/progress.h"
#include "clinicface/stages/generate.h"
#include "clinicface/stages/split.h"
#include "generated_truth.h"
#include "prepared.h"

namespace clinicface {
namespace {

PhotoTable table_of(const Clinic& clinic) {
  // One crop's pixels stand for the way of drawing.
  const std::string drawing = Fingerprint()
                                  .add(clinic.children.size())
                                  .add(clinic.photos.size())
                                  .add(bytes_of(draw_crop(clinic, 0)))
                                  .hex();
  PhotoTable table{{"sex", "age_band", "site"}};
  for (const ClinicPhoto& photo : clinic.photos) {
    const Child& child = clinic.children[photo.child];
    PhotoRecord& row = table.rows.emplace_back();
    row.sample = {.photo = photo.file,
                  .patient = clinic.filed_under(photo).id,
                  .date = photo.date,
                  .groups = {child.sex, child.age_band, child.site}};
    if (photo.defect == Defect::none) {
      row.crop_key = Fingerprint().add(drawing).add(photo.file).hex();
    } else {
      row.reason = enum_name(photo.defect);
    }
  }
  return table;
}

}  // namespace

GenerateSummary generate_crops(const fs::path& folder, const ClinicOptions& options, const Runtime& runtime) {
  const Clinic clinic = plan_clinic(options);
  const Prepared prepared{table_of(clinic), true_links(clinic)};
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
