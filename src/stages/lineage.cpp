#include "lineage.h"

#include <algorithm>

#include "clinicface/core/fingerprint.h"

namespace clinicface {
namespace {

constexpr int lineage_format = 1;
constexpr const char* file_name = "trained-on.json";

/// The ids of a row's patient, and a name for its crop that no id can have.
std::vector<std::string> names_of(const Dataset& dataset, std::size_t row) {
  const std::string& patient = dataset.samples.rows[row].patient;
  std::vector<std::string> names{patient, std::format("\ncrop {}", dataset.crop_hashes[row])};
  if (const auto linked = dataset.other_ids.find(patient); linked != dataset.other_ids.end()) {
    names.insert(names.end(), linked->second.begin(), linked->second.end());
  }
  return names;
}

}  // namespace

Lineage::Lineage() : salt_(random_secret()) {}

Lineage::Lineage(const fs::path& run_folder) {
  const Json json = read_versioned_json(run_folder / file_name, lineage_format);
  try {
    json.at("salt").get_to(salt_);
    json.at("patients").get_to(hashes_);
  } catch (const Json::exception&) {
    throw InputError("{} is damaged. Restore it from a backup: it says whom the model trained on.",
                     (run_folder / file_name).string());
  }
}

std::string Lineage::hash_of(const std::string& id) const { return sha256(salt_ + id).substr(0, 32); }

void Lineage::add_training_split(const Dataset& dataset) {
  for (std::size_t row = 0; row < dataset.crops.size(); ++row) {
    if (dataset.samples.rows[row].split != Split::train) continue;
    for (const std::string& name : names_of(dataset, row)) hashes_.insert(hash_of(name));
  }
}

std::set<std::string> Lineage::held_out_patients_seen(const Dataset& dataset) const {
  std::set<std::string> seen;
  for (std::size_t row = 0; row < dataset.crops.size(); ++row) {
    const Sample& sample = dataset.samples.rows[row];
    if (sample.split != Split::train && includes_any(names_of(dataset, row))) seen.insert(sample.patient);
  }
  return seen;
}

bool Lineage::includes_any(std::span<const std::string> ids) const {
  return std::ranges::any_of(ids, [this](const std::string& id) { return hashes_.contains(hash_of(id)); });
}

void Lineage::write(const fs::path& run_folder) const {
  write_json(run_folder / file_name, {{"format", lineage_format}, {"salt", salt_}, {"patients", hashes_}});
}

}  // namespace clinicface
