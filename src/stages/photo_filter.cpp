#include "photo_filter.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "clinicface/core/text.h"
#include "crop_cache.h"
#include "near_copies.h"

namespace clinicface {
namespace {

const std::vector<std::string> detail_names{"confidence", "eye_distance", "yaw",     "pitch",    "roll",
                                            "sharpness",  "brightness",   "clipped", "landmarks"};

std::vector<std::string> details_of(const FaceQuality& quality, std::string_view landmarks) {
  const auto text = [](std::optional<double> value, int decimals) {
    return value ? std::format("{:.{}f}", *value, decimals) : "";
  };
  return {text(quality.confidence, 3), text(quality.eye_distance, 1), text(quality.yaw, 1),
          text(quality.pitch, 1),      text(quality.roll, 1),         text(quality.sharpness, 3),
          text(quality.brightness, 3), text(quality.clipped, 3),      std::string(landmarks)};
}

FaceHints hints_for(const RegisterRow& row, const std::optional<Correction>& correction, FaceChoice usual) {
  if (!correction) return {row.landmarks};
  if (correction->action == Action::face) return {.face_number = correction->face_number};
  if (correction->action == Action::central) return {.choice = FaceChoice::central};
  if (correction->action == Action::largest) return {.choice = FaceChoice::largest};
  return {row.landmarks, usual == FaceChoice::one ? FaceChoice::largest : usual};
}

std::string broken_limit(const FaceQuality& quality, bool from_app, const PrepareOptions& options) {
  if (from_app && quality.confidence.value_or(1) <= options.min_confidence) return "low_confidence";
  if (quality.eye_distance && *quality.eye_distance < options.min_eye_distance_pixels)
    return "face_too_small";
  if (quality.sharpness < options.min_sharpness) return "blurred";
  if (std::abs(quality.yaw.value_or(0)) > options.max_yaw_degrees) return "turned_away";
  return "";
}

/// The earlier photo, whatever the order of the rows.
bool is_original(const Sample& a, const Sample& b) {
  if (a.date != b.date) return a.date.value_or(Date::max()) < b.date.value_or(Date::max());
  return a.photo == b.photo ? natural_less(a.patient, b.patient) : natural_less(a.photo, b.photo);
}

}  // namespace

FilteredPhotos filter_photos(const Register& input, const Decisions& decisions,
                             const Withdrawals& withdrawals, const PrepareOptions& options,
                             const Workspace& workspace, CropStore& store, const Runtime& runtime) {
  FilteredPhotos result{{input.group_names, detail_names}};
  // A clash of names should end the run before the slow part.
  photo_table_csv(result.table);
  const std::vector<std::optional<Correction>> corrections = corrections_by_row(decisions, input);
  const std::set<std::string> held = held_ids(decisions, withdrawals);
  std::vector<CropJob> jobs;
  std::vector<std::size_t> job_rows;
  for (std::size_t i = 0; i < input.rows.size(); ++i) {
    const RegisterRow& row = input.rows[i];
    PhotoRecord record{row.sample, row.fault ? enum_name(*row.fault) : "", row.given_split};
    if (corrections[i] && corrections[i]->action == Action::drop) record.reason = "dropped_by_correction";
    if (held.contains(row.sample.patient)) record.reason = held_reason;
    if (withdrawals.has_id(row.sample.patient)) record = withdrawn_record();
    if (record.kept()) {
      jobs.push_back({row.file, hints_for(row, corrections[i], options.faces)});
      job_rows.push_back(i);
    }
    result.table.rows.push_back(std::move(record));
  }

  CropOutcomes cropped = crop_through_store(jobs, options, withdrawals, workspace, store, runtime);
  result.decoded = cropped.decoded;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    CropOutcome& outcome = cropped.outcomes[job];
    PhotoRecord& record = result.table.rows[job_rows[job]];
    record.crop_key = outcome.key;
    if (outcome.withdrawn) record = withdrawn_record();
    if (outcome.rejection) record.reason = enum_name(*outcome.rejection);
    if (!record.kept()) continue;
    const bool from_app = jobs[job].hints.landmarks || options.cropped;
    if (from_app) outcome.quality.confidence = input.rows[job_rows[job]].confidence;
    record.details = details_of(outcome.quality, from_app ? "app" : enum_name(options.detector));
    if (!corrections[job_rows[job]]) record.reason = broken_limit(outcome.quality, from_app, options);
    result.app_landmarks += from_app && record.kept();
  }
  return result;
}

void reject_copies(PhotoTable& table, const Identities& identities, const CropStore& store) {
  std::map<std::pair<std::string, std::uint64_t>, PhotoRecord*> originals;
  for (PhotoRecord& row : table.rows) {
    if (!row.kept()) continue;
    const std::pair key(identities.child_of(row.sample.patient), store.find(row.crop_key)->crop_hash);
    PhotoRecord*& original = originals.try_emplace(key, &row).first->second;
    if (original == &row) continue;
    PhotoRecord* copy = is_original(row.sample, original->sample) ? std::exchange(original, &row) : &row;
    copy->reason = "duplicate";
  }
}

SharedPhotos find_shared_photos(const PhotoTable& table, const Identities& identities, const CropStore& store,
                                const Workspace& workspace, int threads) {
  std::map<std::uint64_t, CropView> crops;
  for (const PhotoRecord& row : table.rows) {
    if (row.kept()) crops.emplace(store.find(row.crop_key)->crop_hash, store.find(row.crop_key)->crop);
  }
  const std::map<std::uint64_t, std::uint64_t> copies = find_near_copies(crops, workspace, threads);
  // One file can give two crops, under different landmarks, and two files one crop, if only metadata differ.
  std::map<std::string, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const PhotoRecord& row = table.rows[i];
    if (!row.kept()) continue;
    holders[photo_hash_of(row.crop_key)].push_back(i);
    std::uint64_t crop = store.find(row.crop_key)->crop_hash;
    while (copies.contains(crop)) crop = copies.at(crop);
    holders[std::to_string(crop)].push_back(i);
  }
  std::set<std::vector<std::size_t>> shared;
  for (const auto& [hash, rows] : holders) {
    const auto child = [&](std::size_t row) { return identities.child_of(table.rows[row].sample.patient); };
    const std::string first = child(rows.front());
    if (std::any_of(rows.begin() + 1, rows.end(), [&](std::size_t row) { return child(row) != first; }))
      shared.insert(rows);
  }
  // The rows that hold one file are often among those that hold its crop.
  SharedPhotos by_size(shared.begin(), shared.end());
  std::ranges::stable_sort(by_size, std::greater(), [](const auto& rows) { return rows.size(); });
  SharedPhotos result;
  std::set<std::size_t> seen;
  for (std::vector<std::size_t>& rows : by_size) {
    const std::size_t seen_before = seen.size();
    seen.insert(rows.begin(), rows.end());
    if (seen.size() > seen_before) result.push_back(std::move(rows));
  }
  return result;
}

}  // namespace clinicface
