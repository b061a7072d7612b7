#include "clinicface/stages/prepare.h"

#include <algorithm>
#include <set>

#include "clinicface/core/log.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/stopwatch.h"
#include "clinicface/core/text.h"
#include "clinicface/stages/prepare_summary.h"
#include "review_page.h"
#include "saved_crops.h"
#include "traces.h"

namespace clinicface {
namespace {

void validate(std::span<const fs::path> inputs, const PrepareOptions& options) {
  require_setting(options.min_eye_distance_pixels >= 0, "prepare.min_eye_distance_pixels",
                  options.min_eye_distance_pixels, "at least 0");
  require_setting(options.min_sharpness >= 0, "prepare.min_sharpness", options.min_sharpness, "at least 0");
  require_setting(options.max_yaw_degrees > 0, "prepare.max_yaw_degrees", options.max_yaw_degrees, "above 0");
  if (options.save_crops.empty()) return;
  for (const fs::path& input : inputs) {
    const fs::path inside = fs::relative(fs::absolute(options.save_crops), fs::absolute(input));
    if (!fs::is_directory(input) || inside.empty() || *inside.begin() == "..") continue;
    throw InputError(
        "--save-crops {} is inside {}, where it would be read as a patient. Choose another folder.",
        options.save_crops, input.string());
  }
}

/// A child whose new id a person has linked to a withdrawn one is still withdrawn.
void extend_withdrawals(const Workspace& workspace, std::span<const Link> links, Withdrawals& withdrawals,
                        std::vector<std::string>& warnings) {
  const Identities identities(links, [](const std::string&) { return true; });
  std::set<std::string> further;
  for (const Link& link : links) {
    if (withdrawals.has_id(link.a) == withdrawals.has_id(link.b) || link.relation != Relation::same) continue;
    for (const std::string& id : identities.ids_of(link.a)) {
      if (!withdrawals.has_id(id)) further.insert(id);
    }
  }
  if (!further.empty()) {
    withdraw(workspace, std::vector(further.begin(), further.end()), withdrawals);
    warnings.push_back(std::format("Withdrew {} that the links file joins to a withdrawn child.",
                                   counted(further.size(), "further id")));
  }
}

/// Marks the rows, and ties their ids together so that no photo spans two splits.
void note_shared(const SharedPhotos& shared, Prepared& prepared) {
  PhotoTable& table = prepared.table;
  table.detail_names.emplace_back("shared_photo");
  std::set<Link> ties;
  for (const std::vector<std::size_t>& rows : shared) {
    std::set<std::string> ids;
    for (const std::size_t row : rows) {
      table.rows[row].details.resize(table.detail_names.size(), "yes");
      ids.insert(table.rows[row].sample.patient);
    }
    for (const std::string& id : ids) {
      if (id != *ids.begin()) ties.insert({*ids.begin(), id, Relation::shared_photo});
    }
  }
  prepared.links.insert(prepared.links.end(), ties.begin(), ties.end());
}

void count_rows(const PhotoTable& table, const Identities& identities, PrepareSummary& summary) {
  const FilterLosses losses = count_losses(table, identities);
  summary.patients = losses.patients;
  summary.patients_without_photo = losses.patients_without_photo;
  summary.rows = table.rows.size();
  summary.kept = losses.photos - losses.photos_rejected;
  summary.rejected = summary.rows - summary.kept;
  for (const PhotoRecord& row : table.rows) {
    if (!row.kept()) ++summary.rejected_by_reason[row.reason];
    for (std::size_t i = 0; i < row.sample.groups.size(); ++i) {
      GroupLosses& group = summary.rejected_by_group[table.group_names[i]][row.sample.groups[i]];
      ++group.photos;
      group.rejected += !row.kept();
    }
  }
}

void warn_of_losses(const KeptBefore& earlier, const PhotoTable& table, PrepareSummary& summary) {
  for (const std::string& group : earlier.group_names) {
    if (std::ranges::count(table.group_names, group) > 0) continue;
    summary.warnings.push_back(std::format(
        "The workspace had the group \"{}\", and now gives no results by it. To keep it, repeat --group.",
        group));
  }
  if (summary.shared_photos > 0) {
    summary.warnings.push_back(
        std::format("Found {} filed under more than one patient. The review page shows which.",
                    counted(summary.shared_photos, "photo")));
  }
  const auto held = summary.rejected_by_reason.find(std::string(held_reason));
  const std::size_t held_photos = held == summary.rejected_by_reason.end() ? 0 : held->second;
  if (held_photos > 0) {
    summary.warnings.push_back(std::format(
        "Left out {}, since a previous id joins their patient to a withdrawn child. The review page says how "
        "to settle that.",
        counted(held_photos, "row")));
  }
  if (summary.kept + held_photos < earlier.photos) {
    summary.warnings.push_back(
        std::format("The workspace had {} and now has {}. If an export or its photos were left out, give "
                    "them all at once.",
                    counted(earlier.photos, "kept photo"), summary.kept));
  }
}

[[noreturn]] void fail_for_no_photo(const PrepareSummary& summary, std::string_view outcome) {
  std::vector<std::string> reasons;
  reasons.reserve(summary.rejected_by_reason.size());
  for (const auto& [reason, count] : summary.rejected_by_reason)
    reasons.push_back(std::format("{} {}", count, reason));
  const bool files_missing = summary.rejected_by_reason.contains(enum_name(RowFault::file_missing));
  throw InputError(
      "no photo was kept ({}). {}{}", joined(reasons), outcome,
      files_missing ? " If the photos are in another folder or a zip, name that with --media." : "");
}

}  // namespace

PrepareSummary prepare(const Workspace& workspace, std::span<const fs::path> inputs,
                       const PrepareOptions& options, const Runtime& runtime) {
  const Stopwatch stopwatch;
  validate(inputs, options);
  const DataFiles files(workspace);
  const Register input = read_register(inputs, options.table);
  if (input.rows.empty())
    throw InputError("{} has a header and no rows. Export it again.", inputs.front().string());
  PrepareSummary summary{
      .columns = input.columns, .warnings = input.warnings, .photo_table = workspace.photo_table().string()};
  const KeptBefore earlier = kept_before(workspace);
  Withdrawals withdrawals(files.withdrawals);
  const Decisions decisions = update_decisions(workspace, options, input, withdrawals, summary.warnings);
  extend_withdrawals(workspace, decisions.links, withdrawals, summary.warnings);
  std::vector<Link> links = links_in_force(decisions, withdrawals);
  summary.links = links.size();
  summary.corrections = decisions.corrections.size();

  CropStore store(files.crops);
  FilteredPhotos filtered = filter_photos(input, decisions, withdrawals, options, workspace, store, runtime);
  summary.decoded = filtered.decoded;
  summary.app_landmarks = filtered.app_landmarks;
  Prepared prepared{std::move(filtered.table), std::move(links)};
  const Identities identities = identities_of(prepared.table, prepared.links);
  reject_copies(prepared.table, identities, store);
  const SharedPhotos shared =
      find_shared_photos(prepared.table, identities, store, workspace, runtime.threads);
  note_shared(shared, prepared);
  summary.shared_photos = shared.size();
  count_rows(prepared.table, identities, summary);

  if (summary.kept > 0) warn_of_losses(earlier, prepared.table, summary);
  std::ranges::for_each(summary.warnings, log_warning);
  if (summary.kept == 0 && earlier.photos > 0)
    fail_for_no_photo(summary, "The workspace keeps the photos that it had.");

  if (!options.save_crops.empty()) save_crops(workspace, options.save_crops, prepared.table, store, runtime);
  refile_saved_crops(workspace, prepared.table, store);
  write_decisions(workspace, decisions, withdrawals);
  summary.up_to_date = !write_prepared(workspace, prepared) && summary.decoded == 0;
  const fs::path page_path = workspace.private_pages() / "photos.html";
  if (!summary.up_to_date || !fs::exists(page_path)) {
    fs::remove(page_path);
    if (const std::string page = review_page(prepared.table, shared, store); !page.empty())
      write_file(page_path, page);
  }
  if (fs::exists(page_path)) summary.review_page = page_path.string();
  drop_unused_crops(store, prepared.table);
  if (summary.kept == 0)
    fail_for_no_photo(summary, std::format("{} has the reason for each.", summary.photo_table));
  summary.seconds = stopwatch.seconds();
  return summary;
}

}  // namespace clinicface
