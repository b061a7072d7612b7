#include "clinicface/core/text.h"
#include "clinicface/stages/run_list.h"
#include "commands.h"
#include "text_table.h"

namespace clinicface::cli {
namespace {

std::string runs_text(const std::vector<ListedRun>& runs) {
  if (runs.empty()) return "The workspace has no run yet.\n";
  TextRows rows{{"Run", "From", "Data", "Trained on", "Validation error", "Untuned", "Status"}};
  for (const ListedRun& run : runs) {
    std::vector<std::string> status;
    if (!run.summary) status.emplace_back("not finished");
    if (run.latest) status.emplace_back("latest");
    if (run.released) status.emplace_back("in release/");
    rows.push_back({run.name, run.from, std::to_string(run.data),
                    run.summary ? counted(run.summary->train_patients, "patient") : "",
                    run.summary ? percent(run.summary->error, 2) : "",
                    run.summary ? percent(run.summary->untuned_error, 2) : "", joined(status)});
  }
  return text_table(rows) +
         "Errors can be compared only on the same data. Commands take the latest run unless --model names "
         "another.\n";
}

}  // namespace

Command runs_command() {
  return {"runs",
          "List the workspace's trained models",
          "clinicface runs -w work",
          {workspace_option()},
          [](const Invocation& call) -> Outcome {
            const std::vector<ListedRun> runs = list_runs(call.workspace());
            return {Json::object({{"runs", runs}}), runs_text(runs)};
          }};
}

}  // namespace clinicface::cli
