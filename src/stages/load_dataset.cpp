#include "clinicface/stages/load_dataset.h"

#include <algorithm>

#include "clinicface/core/text.h"
#include "clinicface/dataset/withdrawals.h"
#include "prepared.h"

namespace clinicface {
namespace {

bool comes_before(const PhotoRecord& a, const PhotoRecord& b) {
  if (a.sample.patient != b.sample.patient) return natural_less(a.sample.patient, b.sample.patient);
  if (a.sample.date != b.sample.date) return a.sample.date < b.sample.date;
  if (a.sample.photo != b.sample.photo) return natural_less(a.sample.photo, b.sample.photo);
  return a.crop_key < b.crop_key;
}

}  // namespace

Dataset load_dataset(const Workspace& workspace) {
  const DataFiles files(workspace);
  const std::string folder = workspace.root().string();
  Prepared prepared = read_prepared(workspace);
  const Withdrawals withdrawals(files.withdrawals);
  if (std::ranges::any_of(prepared.table.rows,
                          [&](const PhotoRecord& row) { return withdrawals.has_id(row.sample.patient); })) {
    throw InputError("a withdrawal from {} was cut short. Run the same clinicface forget again.", folder);
  }
  const Identities identities = identities_of(prepared.table, prepared.links);
  const std::optional<Splits> splits = settled_splits(workspace, prepared.table, identities);
  if (!splits || !file_holds(workspace.split_table(), splits_csv(*splits))) {
    throw InputError("{} is missing, edited or older than the photos. Run: clinicface split -w {}",
                     workspace.split_table().string(), folder);
  }

  const auto store = std::make_shared<CropStore>(files.crops);
  Dataset dataset{.losses = count_losses(prepared.table, identities), .storage = store};
  dataset.samples.group_names = prepared.table.group_names;
  std::vector<PhotoRecord>& rows = prepared.table.rows;
  std::erase_if(rows, [](const PhotoRecord& row) { return !row.kept(); });
  for (PhotoRecord& row : rows) {
    std::vector<std::string> ids = identities.ids_of(row.sample.patient);
    row.sample.split = splits->at(row.sample.patient);
    row.sample.twin_set = identities.twin_set_of(row.sample.patient);
    row.sample.patient = ids.front();
    if (ids.size() > 1) dataset.other_ids[ids.front()].assign(ids.begin() + 1, ids.end());
  }
  std::ranges::sort(rows, comes_before);
  for (PhotoRecord& row : rows) {
    const CropStore::Entry* entry = store->find(row.crop_key);
    if (entry == nullptr) {
      throw InputError("crops in {} are missing or damaged. Run: clinicface prepare PHOTOS -w {}",
                       files.crops.string(), folder);
    }
    dataset.samples.rows.push_back(std::move(row.sample));
    dataset.crops.push_back(entry->crop);
    dataset.crop_hashes.push_back(entry->crop_hash);
  }
  return dataset;
}

}  // namespace clinicface
