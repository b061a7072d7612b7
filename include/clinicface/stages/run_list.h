#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clinicface/stages/train_summary.h"
#include "clinicface/stages/workspace.h"

namespace clinicface {

struct ListedRun {
  std::string name;
  /// The run that it went on from. Empty when there is none, or that is not in this workspace.
  std::string from;
  /// Runs with the same number had the same training and validation photos, so their errors can be compared.
  int data = 0;
  /// Empty until it finishes.
  std::optional<TrainSummary> summary;
  /// Commands take it unless --model names another.
  bool latest = false;
  /// The workspace's bundle is made from it.
  bool released = false;
};
CLINICFACE_JSON(ListedRun, name, from, data, summary, latest, released)

/// The finished runs, oldest first, and then those that were stopped.
std::vector<ListedRun> list_runs(const Workspace& workspace);

}  // namespace clinicface
