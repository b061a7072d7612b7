#include <format>

#include "clinicface/core/text.h"
#include "clinicface/report/wording.h"
#include "clinicface/stages/config.h"
#include "clinicface/stages/evaluate_summary.h"
#include "commands.h"
#include "text_table.h"

namespace clinicface::cli {
namespace {

std::string rate_table(const Metrics& metrics) {
  TextRows rows{{"Test patients", "Rate", "95% interval", "Count"}};
  const auto add = [&rows](std::string name, const Rate& rate) {
    rows.push_back({std::move(name), share_text(rate.value), interval_text(rate), count_text(rate)});
  };
  add("TAR", metrics.test.tar);
  add("TRR", metrics.test.trr);
  add("Top-3", metrics.test.top3);
  add("False alerts per search", metrics.search.fpir);
  add("Misses per search", metrics.search.fnir);
  if (const auto& expected = metrics.search.expected; expected && expected->extrapolated) {
    rows.push_back({"False alerts among " + with_commas(expected->gallery_size), share_text(expected->fpir),
                    "extrapolated"});
  }
  return text_table(rows);
}

std::string template_table(const Metrics& metrics) {
  TextRows rows{{"Template", "Own threshold", "TAR", "TRR", "Top-3"}};
  for (const TemplateMetrics& row : main_templates(metrics)) {
    // Without validation patients no rule has a threshold of its own, and all share the one given.
    const bool own = row.own_threshold.has_value();
    rows.push_back({rule_text(row.rule, row.weight),
                    own ? threshold_text(row.own_threshold, metrics.provisional) : "none",
                    share_text(own ? row.own_tar : row.tar), share_text(own ? row.own_trr : row.trr),
                    share_text(row.top3)});
  }
  return text_table(rows);
}

std::string model_table(const Metrics& metrics) {
  TextRows rows{{"All pairs", "TAR at 1% FAR", "EER"}};
  const auto add = [&rows](const ModelMetrics& model) {
    rows.push_back({model.model, share_text(model.test.all_pairs.tar_at_1pct_far),
                    share_text(model.test.all_pairs.eer)});
  };
  add(metrics);
  if (metrics.untuned && metrics.untuned->model != metrics.model) add(*metrics.untuned);
  for (const ModelMetrics& baseline : metrics.baselines) add(baseline);
  return text_table(rows);
}

std::vector<Parameter> reading_flags() {
  std::vector<Parameter> flags = table_flags("prepare.table");
  std::erase_if(
      flags, [](const Parameter& flag) { return flag.name == "--media" || flag.name == "--folder-column"; });
  flags.push_back(setting("--group", "COLUMN", "prepare.table.groups",
                          "A column to give results by (default: all others)"));
  return flags;
}

EvaluateSummary evaluate_either(const Invocation& call) {
  if (call.given("--workspace") == call.given("--embeddings")) {
    throw InputError("give either -w WORK or --embeddings FILE, to say what to evaluate.");
  }
  if (call.given("--embeddings")) {
    if (call.given("--model"))
      throw InputError("--model needs -w WORK, since a table holds one model's embeddings.");
    return evaluate_embeddings(call.path("--embeddings"), call.config.prepare.table, call.config.evaluate,
                               call.runtime, call.path("--output"));
  }
  for (const Parameter& flag : reading_flags()) {
    if (call.given(flag.name))
      throw InputError("{} is for --embeddings. For a workspace, give it to prepare.", flag.name);
  }
  return evaluate(call.workspace(), call.config.evaluate, call.text("--model"), call.runtime,
                  call.path("--output"));
}

Outcome run_evaluate(const Invocation& call) {
  const EvaluateSummary summary = evaluate_either(call);
  return {summary, summary_text(summary)};
}

}  // namespace

std::string summary_text(const EvaluateSummary& summary) {
  const Metrics& metrics = summary.metrics;
  TextRows head{{"Model", metrics.model + (summary.up_to_date ? " (up to date)" : "")},
                {"Tested on", std::format("{} of {}", counted(metrics.test.photos, "photo"),
                                          counted(metrics.test.patients, "patient"))},
                {"Template", rule_text(metrics.template_rule, metrics.weight)},
                {"Threshold", threshold_text(metrics.threshold, metrics.provisional)},
                {"Search threshold", threshold_text(metrics.search_threshold, metrics.search_provisional)},
                {"Template holds", lag_limit_text(metrics.lag)}};
  if (const auto& losses = metrics.losses; losses) {
    head.push_back(
        {"Lost to the filter",
         std::format("{} of {}, {} of {}", losses->photos_rejected, counted(losses->photos, "photo"),
                     losses->patients_without_photo, counted(losses->patients, "patient"))});
  }
  TextRows foot;
  for (const std::string& note : metrics.notes) foot.push_back({"Note", note});
  foot.push_back(
      {"Report", summary.report_page.empty() ? "not written; add -o DIR" : summary.report_page.string()});
  if (!summary.private_page.empty()) foot.push_back({"Private", summary.private_page.string()});
  const std::vector<std::string> tables{text_table(head), rate_table(metrics), template_table(metrics),
                                        model_table(metrics), text_table(foot)};
  return joined(tables, "\n");
}

std::vector<Parameter> evaluate_flags() {
  return {setting("--threshold", "T", "evaluate.threshold",
                  "Accept at this score (default: for 99% TRR on validation)"),
          setting("--template", "RULE", "evaluate.template_rule",
                  "first, last, mean or ewma (default: the best on validation)"),
          setting("--weight", "W", "evaluate.weight", "The newest photo's share of an ewma template"),
          setting("--search-threshold", "T", "evaluate.search_threshold",
                  "Raise an alert at this score (default: for 1% false alerts)"),
          setting("--gallery-size", "N", "evaluate.gallery_size",
                  "Patients that a search will go through; 0 is all in the data"),
          setting("--intake", "N", "evaluate.new_patients_per_day",
                  "New patients a day, for the expected false alerts")};
}

Command evaluate_command() {
  Command command{
      "evaluate",
      "Measure a model on patients it has not seen, choose its thresholds and write the report",
      "clinicface evaluate -w work",
      {workspace_option(false),
       model_option(),
       {"--embeddings", "Judge any tool's embedding table (.csv or .npy) instead of a workspace", "FILE"},
       {"-o,--output", "The folder for the report (default: WORK/report)", "DIR"}},
      run_evaluate};
  for (const auto& flags : {evaluate_flags(), reading_flags()})
    command.parameters.insert(command.parameters.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace clinicface::cli
