#include "clinicface/training/photos.h"

#include <map>

#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/training/views.h"

namespace clinicface {

std::string PhotoSet::fingerprint() const {
  return Fingerprint().add(bytes_of(crop_hashes)).add(bytes_of(labels)).hex();
}

Inputs PhotoSet::inputs() const {
  return {.read =
              [this](Example example, std::span<char> out) {
                render_view(crops[example.row], plan_view(example.view, crop_hashes[example.row]),
                            std::span<std::uint8_t, crop_bytes>(reinterpret_cast<std::uint8_t*>(out.data()),
                                                                crop_bytes));
              },
          .rows = size(),
          .view_seeds = crop_hashes};
}

PhotoSet select_photos(const Dataset& dataset, Split split, std::size_t max_photos,
                       const std::function<bool(const std::string&)>& leave_out) {
  std::map<std::pair<std::uint64_t, std::string>, std::vector<std::size_t>> rows_of_patient;
  for (std::size_t row = 0; row < dataset.samples.rows.size(); ++row) {
    const Sample& sample = dataset.samples.rows[row];
    if (sample.split != split || !sample.attack.empty()) continue;
    rows_of_patient[{stable_hash(sample.patient), sample.patient}].push_back(row);
  }
  PhotoSet photos;
  bool has_pair = false;
  for (const auto& [key, rows] : rows_of_patient) {
    if (leave_out && leave_out(key.second)) continue;
    if (max_photos > 0 && photos.size() >= max_photos && photos.patients.size() >= 2 && has_pair) break;
    for (const std::size_t row : rows) {
      photos.crops.push_back(dataset.crops[row]);
      photos.crop_hashes.push_back(dataset.crop_hashes[row]);
      photos.labels.push_back(static_cast<int>(photos.patients.size()));
    }
    photos.patients.push_back(key.second);
    has_pair = has_pair || rows.size() > 1;
  }
  return photos;
}

}  // namespace clinicface
