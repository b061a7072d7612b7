#include "clinicface/stages/run_list.h"

#include <algorithm>
#include <map>

#include "export_record.h"
#include "run_record.h"

namespace clinicface {

std::vector<ListedRun> list_runs(const Workspace& workspace) {
  const std::map<std::string, RunRecord> records = read_run_records(workspace);
  const std::vector<Run> finished = finished_runs(workspace);
  const std::optional<Manifest> bundle = present_manifest(workspace.release());
  std::vector<ListedRun> runs;
  runs.reserve(records.size());
  for (const Run& run : finished) runs.push_back({.name = run.name, .latest = &run == &finished.back()});
  for (const auto& [name, record] : records) {
    if (record.finish_order == 0) runs.push_back({name});
  }
  std::map<std::string, int> data_numbers;
  for (ListedRun& run : runs) {
    const RunRecord& record = records.at(run.name);
    const auto parent = std::ranges::find(finished, record.parent, &Run::fingerprint);
    if (parent != finished.end() && parent->name != run.name) run.from = parent->name;
    run.data = data_numbers.try_emplace(record.data_fingerprint, data_numbers.size() + 1).first->second;
    run.summary = record.summary;
    run.released = bundle && bundle->run == run.name;
  }
  return runs;
}

}  // namespace clinicface
