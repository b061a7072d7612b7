#include <array>
#include <format>

#include "clinicface/core/text.h"
#include "clinicface/report/wording.h"
#include "clinicface/stages/compare.h"
#include "clinicface/stages/config.h"
#include "commands.h"
#include "text_table.h"

namespace clinicface::cli {
namespace {

struct Ruling {
  std::string_view words;
  ExitCode code;
};

/// In the order of Verdict.
constexpr std::array<Ruling, 3> rulings{{{"Replace the old model", ExitCode::done},
                                         {"Keep the old model", ExitCode::answer_is_no},
                                         {"Not enough evidence", ExitCode::not_enough_evidence}}};

void add_rows(TextRows& rows, const Differences& rates) {
  std::string who =
      std::format("{} ({})", rates.column.empty() ? "all" : rates.column + " " + rates.group, rates.probes);
  for (const auto& [name, change] :
       {std::pair("TAR", rates.tar), {"TRR", rates.trr}, {"Top-3", rates.top3}}) {
    rows.push_back({std::exchange(who, ""), name, share_text(change.old_rate), share_text(change.new_rate)});
    if (!change.value) continue;
    rows.back().push_back(std::format("{:+.2f}", 100 * *change.value));
    rows.back().push_back(std::format("{:+.2f} to {:+.2f}", 100 * *change.low, 100 * *change.high));
  }
}

std::string model_text(const std::string& name, const OperatingPoint& point) {
  return std::format("{}: template {}, threshold {}", name, rule_text(point.template_rule, point.weight),
                     threshold_text(point.threshold, point.provisional));
}

Outcome run_compare(const Invocation& call) {
  const CompareSummary summary =
      compare(call.workspace(), call.config.evaluate, call.text("OLD"), call.text("NEW"), call.runtime);
  TextRows head{{"Old", model_text(summary.old_model, summary.old_point)},
                {"New", model_text(summary.new_model, summary.new_point)}};
  if (summary.patients_left_out > 0) {
    head.push_back(
        {"Left out", counted(summary.patients_left_out, "patient") + " whom a model had trained on"});
  }
  TextRows rates{{"Patients", "Rate", "Old", "New", "Points", "Interval"}};
  add_rows(rates, summary.overall);
  for (const Differences& group : summary.groups) add_rows(rates, group);
  const Ruling& ruling = rulings.at(static_cast<std::size_t>(summary.verdict));
  TextRows foot{{std::string(ruling.words) + "."}};
  for (const std::string& reason : summary.reasons) foot.push_back({reason});
  if (ruling.code != ExitCode::done)
    foot.push_back(
        {"Other commands take the latest run, whatever the verdict, unless --model names another."});
  return {summary, text_table(head) + '\n' + text_table(rates) + '\n' + text_table(foot), ruling.code};
}

}  // namespace

Command compare_command() {
  return {
      "compare",
      "Say whether a new model may replace an old one (exit 0), may not (3), or it is too soon to tell (4)",
      "clinicface compare -w work untuned run-1",
      {argument("OLD", "The model in use: a run's name, untuned, eigenfaces, fisherfaces or an .onnx file"),
       argument("NEW", "The model that might replace it"), workspace_option(),
       setting("--margin", "SHARE", "evaluate.margin", "How much lower TAR and top-3 may be"),
       setting("--trr-margin", "SHARE", "evaluate.trr_margin", "How much lower TRR may be")},
      run_compare};
}

}  // namespace clinicface::cli
