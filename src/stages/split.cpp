#include "clinicface/stages/split.h"

#include <algorithm>
#include <array>
#include <set>

#include "clinicface/core/log.h"
#include "clinicface/core/settings.h"
#include "clinicface/core/text.h"
#include "prepared.h"

namespace clinicface {
namespace {

constexpr int split_format = 1;

SplitSummary summarise(const PhotoTable& table, const Identities& identities, const SplitPlan& plan) {
  std::array<SplitCount, 3> counts;
  std::set<std::string> children;
  for (const PhotoRecord& row : table.rows) {
    if (!row.kept()) continue;
    SplitCount& count = counts[static_cast<int>(plan.splits.at(row.sample.patient))];
    ++count.photos;
    count.patients += children.insert(identities.child_of(row.sample.patient)).second;
  }
  SplitSummary summary{counts[0], counts[1], counts[2], plan.added, plan.moved};
  if (plan.moved > 0) {
    summary.warnings.push_back(
        std::format("{} changed split, because of a new link, a shared photo or the split column.",
                    counted(plan.moved, "patient")));
  }
  if (plan.overruled > 0) {
    summary.warnings.push_back(std::format(
        "The split column was overruled for {}, since linked children and shared photos stay in one split.",
        counted(plan.overruled, "patient")));
  }
  return summary;
}

}  // namespace

SplitSummary split(const Workspace& workspace, const SplitOptions& options, std::uint64_t seed) {
  require_setting(options.validation >= 0 && options.validation < 1, "split.validation", options.validation,
                  "at least 0 and below 1");
  require_setting(options.test >= 0 && options.test + options.validation < 1, "split.test", options.test,
                  "at least 0, and with split.validation below 1");
  const DataFiles files(workspace);
  const Prepared prepared = read_prepared(workspace);
  const Identities identities = identities_of(prepared.table, prepared.links);
  Splits history = options.reshuffle ? Splits() : read_split_history(workspace);
  const SplitPlan plan =
      plan_split(prepared.table, identities, history, {options.validation, options.test}, seed);
  if (plan.splits.empty()) {
    throw InputError("no photo was kept, so there is nobody to split. See the reasons in {}.",
                     workspace.photo_table().string());
  }
  SplitSummary summary = summarise(prepared.table, identities, plan);

  const std::string settings = json_text(
      {{"format", split_format}, {"seed", seed}, {"validation", options.validation}, {"test", options.test}});
  const bool drawn = std::ranges::any_of(
      prepared.table.rows, [](const PhotoRecord& row) { return row.kept() && !row.given_split; });
  if (!file_holds(files.split_settings, settings) && !history.empty() && drawn) {
    summary.warnings.emplace_back(
        "The new seed or shares apply only to new patients, since the others keep their split. "
        "To draw everyone again, run split with --reshuffle.");
  }
  // Ids that are only linked are recorded too, so that they follow the child if the link is ever lost.
  for (const auto& [id, assigned] : plan.splits) {
    for (const std::string& alias : identities.ids_of(id)) history[alias] = assigned;
  }
  const std::string table = splits_csv(plan.splits);
  summary.up_to_date = file_holds(workspace.split_table(), table);
  write_if_changed(std::vector<FileContents>{{files.split_settings, settings},
                                             {files.split_history, splits_csv(history)},
                                             {workspace.split_table(), table}});
  std::ranges::for_each(summary.warnings, log_warning);
  return summary;
}

}  // namespace clinicface
