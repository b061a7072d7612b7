#include <algorithm>
#include <cmath>
#include <format>

#include "answers.h"
#include "clinicface/core/text.h"
#include "clinicface/report/report.h"
#include "clinicface/report/wording.h"
#include "figures.h"

namespace clinicface {
namespace {

Cell cell(const Rate& rate) {
  // "81.4–98.1%" fits a phone's narrow columns.
  std::string interval = interval_text(rate);
  constexpr std::string_view middle = "% to ";
  if (rate.value) interval.replace(interval.find(middle), middle.size(), "–");
  return {share_text(rate.value), interval};
}
Cell cell(std::optional<double> share) { return {share_text(share)}; }
Cell count_cell(std::size_t count) { return {with_commas(count)}; }
Cell threshold_cell(std::optional<double> threshold, bool provisional) {
  return {threshold_text(threshold), threshold && provisional ? "provisional" : ""};
}

std::string ratio_text(std::optional<double> ratio) {
  return ratio ? std::format("{:.1f}", *ratio) : std::string(not_measurable);
}

Table bin_table(std::string caption, std::string measure, const std::vector<TarBin>& bins) {
  Table table{std::move(caption), {std::move(measure), "Patients", "Visits", "TAR"}};
  for (const auto& [from, to, tar] : bins) {
    table.rows.push_back({{with_commas(from) + (from == to ? "" : " to " + with_commas(to))},
                          count_cell(tar.patients),
                          count_cell(tar.trials),
                          cell(tar)});
  }
  return table;
}

Table loss_table(const std::optional<FilterLosses>& losses) {
  Table table{"Lost before any comparison, in all splits", {"Loss", "Count", "Share"}};
  if (!losses) return table;
  const auto add = [&table](Cell name, std::size_t count, std::size_t total) {
    table.rows.push_back(
        {std::move(name), {with_commas(count) + " of " + with_commas(total)}, cell(1.0 * count / total)});
  };
  add({"Failure to enrol", "patients left with no photo"}, losses->patients_without_photo, losses->patients);
  add({"Failure to acquire", "photos rejected"}, losses->photos_rejected, losses->photos);
  for (const auto& [code, count] : losses->rejected_by_reason) {
    std::string reason = code;
    std::ranges::replace(reason, '_', ' ');
    add({"", "of which: " + reason}, count, losses->photos);
  }
  return table;
}

Section verification_section(const Metrics& metrics) {
  Table rates{"Rates, with 95% intervals beneath", {"Protocol", "TAR", "TRR", "Top-3"}};
  const auto add = [&rates](Cell name, const auto& part) {
    rates.rows.push_back({std::move(name), cell(part.tar), cell(part.trr), cell(part.top3)});
  };
  add({"Last visit, test", counted(metrics.test.probes, "returning patient")}, metrics.test);
  add({"Every visit replayed, test", counted(metrics.replay.tar.trials, "return visit")}, metrics.replay);
  add({"Last visit, validation", counted(metrics.validation.probes, "returning patient")},
      metrics.validation);
  return {"Checking a returning patient",
          {"Each patient's last photo is compared with a template of their earlier visits. TAR is the share "
           "accepted by their own template, TRR the share of other patients' templates that refuse them, and "
           "top-3 the share whose own template is among the best three. The test patients played no part in "
           "choosing any setting."},
          {rates, loss_table(metrics.losses)},
          threshold_figures(metrics)};
}

Section template_section(const Metrics& metrics) {
  Table rules{std::format("Each rule at its own threshold for a TRR of {}", share_text(metrics.target_trr)),
              {"Template, threshold", "Validation TAR", "Test TAR", "Test TRR", "Test top-3"}};
  for (const TemplateMetrics& row : main_templates(metrics)) {
    if (!row.own_threshold) continue;
    const bool chosen = row.rule == metrics.template_rule;
    rules.rows.push_back({{rule_text(row.rule, row.weight) + (chosen ? " (in use)" : ""),
                           threshold_text(row.own_threshold, metrics.provisional)},
                          cell(row.validation_tar),
                          cell(row.own_tar),
                          cell(row.own_trr),
                          cell(row.top3)});
  }
  return {"Choosing the template",
          {"A template can be the first photo, the last, the mean of all, or a running average (EWMA) that "
           "favours recent ones."},
          {rules, bin_table("TAR by the size of the template", "Earlier photos", metrics.by_template_size)},
          template_figures(metrics)};
}

Section lag_section(const Evaluation& evaluation) {
  const LagMetrics& lag = evaluation.metrics.lag;
  std::string text = std::format(
      "Children's faces change. A template counts as reliable while its TAR is {} or more. "
      "The limit here: {}.",
      share_text(lag.reliable_tar), lag_limit_text(lag));
  if (lag.trend) text += std::format(" Scores change by {:+.4f} in 30 days.", 30 * lag.trend->slope_per_day);
  return {"Time between visits",
          {text},
          {bin_table("TAR as measured", "Days", lag.bins)},
          lag_figures(evaluation)};
}

Section search_section(const Metrics& metrics) {
  const SearchMetrics& search = metrics.search;
  Section section{
      "Searching for a new patient",
      {"A search compares one photo with every template, so it needs a stricter threshold than a check does. "
       "A false alert (FPIR) is a new patient who matches someone. A miss (FNIR) is an enrolled patient who "
       "is not among the best three at or above the search threshold."}};
  Table table{
      "Per search, at the threshold " + threshold_text(metrics.search_threshold, metrics.search_provisional),
      {"Gallery", "False alerts", "Misses"}};
  table.rows = {
      {{counted(metrics.test.patients, "test patient"), "measured"}, cell(search.fpir), cell(search.fnir)},
      {{"As it stood each day", "measured in the replay"},
       cell(metrics.replay.fpir),
       cell(metrics.replay.fnir)}};
  if (const auto& expected = search.expected; expected) {
    table.rows.push_back(
        {{counted(expected->gallery_size, "patient"), expected->extrapolated ? "extrapolated" : "measured"},
         cell(expected->fpir),
         cell(expected->fnir)});
  }
  if (search.false_matches_at_verification_threshold) {
    section.paragraphs.push_back(std::format(
        "At the threshold for checks, each search of {} would bring about {:.1f} "
        "false matches.",
        counted(search.expected->gallery_size, "patient"), *search.false_matches_at_verification_threshold));
  }
  section.tables = {table};
  section.charts = search_figures(metrics);
  return section;
}

Section group_section(const Metrics& metrics) {
  Section section{.title = "Groups and twins", .charts = group_figures(metrics)};
  section.paragraphs.emplace_back(
      metrics.groups.empty()
          ? "No group column was named, so differences between sexes, ages or sites were not tested."
          : "Every group is judged at the one shared threshold. A ratio is the worst group's error "
            "rate over the best one's, and is not measurable when the best has no errors.");
  const Rate twins = complement(metrics.twin_trr);
  section.paragraphs.push_back(
      twins.value ? std::format("A twin was accepted as the other in {} comparisons: {} (95% interval {}).",
                                count_text(twins), share_text(twins.value), interval_text(twins))
                  : "Twins: not measurable, since too few are marked among the test patients.");
  for (const GroupMetrics& column : metrics.groups) {
    Table table{"By " + column.column, {column.column, "TAR", "TRR", "TRR within the group", "Top-3"}};
    for (const GroupCell& group : column.cells) {
      table.rows.push_back(
          {{group.value, counted(std::max(group.tar.patients, group.top3.patients), "patient")},
           cell(group.tar),
           cell(group.trr),
           cell(group.same_group_trr),
           cell(group.top3)});
    }
    if (column.cells.size() > 1) {
      table.rows.push_back({{"Worst to best"},
                            {ratio_text(column.false_reject_ratio)},
                            {ratio_text(column.false_accept_ratio)},
                            {},
                            {}});
    }
    if (column.suppressed_cells > 0) {
      table.rows.push_back(
          {{counted(column.suppressed_cells, "group") + " withheld", "too small to be anonymous"},
           {},
           {},
           {},
           {}});
    }
    section.tables.push_back(table);
  }
  return section;
}

Section attack_section(const std::optional<AttackMetrics>& attacks) {
  Section section{"Spoofing"};
  if (!attacks) {
    section.paragraphs = {
        "Spoofing was not tested. Assume that a printed photo or a screen would be accepted."};
    return section;
  }
  section.paragraphs = {
      std::format("Of the attack photos, {} matched the patient whom they imitate.",
                  share_text(attacks->matched.value)),
      attacks->bpcer.value
          ? std::format(
                "At a liveness score of {:g}, the check refuses {} of live photos (BPCER; 95% interval {}).",
                attacks->liveness_threshold, share_text(attacks->bpcer.value), interval_text(attacks->bpcer))
          : "No live photo has a liveness score, so BPCER is not measurable."};
  Table table{"By kind of attack", {"Attack", "Photos", "Matched", "Passed as live (APCER)"}};
  for (const AttackKind& kind : attacks->kinds) {
    table.rows.push_back({{kind.kind},
                          count_cell(std::max(kind.matched.trials, kind.apcer.trials)),
                          cell(kind.matched),
                          cell(kind.apcer)});
  }
  section.tables = {table};
  return section;
}

Section model_section(const Findings& findings) {
  const Metrics& metrics = findings.model.metrics;
  Table models{"The same test patients, each model at its own threshold",
               {"Model", "Threshold", "TAR", "TRR", "Top-3"}};
  Table all_pairs{"The same models over all pairs of photos", {"Model", "TAR at 1% FAR", "EER"}};
  const auto add = [&](const ModelMetrics& model) {
    all_pairs.rows.push_back(
        {{model.model}, cell(model.test.all_pairs.tar_at_far.front().tar), cell(model.test.all_pairs.eer)});
    models.rows.push_back({{model.model, rule_text(model.template_rule, model.weight)},
                           threshold_cell(model.threshold, model.provisional),
                           cell(model.test.tar),
                           cell(model.test.trr),
                           cell(model.test.top3)});
  };
  add(metrics);
  if (metrics.untuned) add(*metrics.untuned);
  for (const ModelMetrics& baseline : metrics.baselines) add(baseline);
  const AllPairs& pairs = metrics.test.all_pairs;
  Table fixed{"This model at a fixed false accept rate", {"FAR", "Threshold on test patients", "TAR"}};
  for (const TarAtFar& point : pairs.tar_at_far) {
    fixed.rows.push_back({{"1 in " + with_commas(std::lround(1 / point.far))},
                          {point.threshold ? threshold_text(point.threshold) : ""},
                          cell(point.tar)});
  }
  return {"Beside other models",
          {std::format("FAR and the equal error rate (EER) are over all pairs of test photos: {} of one "
                       "patient, and {} of two.",
                       with_commas(pairs.genuine_pairs), with_commas(pairs.impostor_pairs))},
          {models, all_pairs, fixed},
          model_figures(findings)};
}

Section training_section(const Findings& findings) {
  Section section{.title = "Training", .charts = training_figures(findings)};
  if (const auto& closed = findings.model.metrics.closed_set; closed) {
    section.paragraphs.push_back(
        std::format("In the classic closed-set test, eigenfaces with a support vector machine named {} of {} "
                    "correctly among {} that it was trained on. Such a classifier cannot refuse a stranger, "
                    "so that figure is not comparable with the others.",
                    share_text(closed->accuracy), counted(closed->photos_tested, "later photo"),
                    counted(closed->patients, "patient")));
  }
  return section;
}

}  // namespace

Page report_page(const Findings& findings) {
  const Metrics& metrics = findings.model.metrics;
  Page page{
      .title = "How well patients are recognised",
      .subtitle =
          std::format("Model {}, tested on {} of {}", metrics.model, counted(metrics.test.photos, "photo"),
                      counted(metrics.test.patients, "patient")),
      .warnings = metrics.notes,
      .answers = plain_answers(metrics),
      .sections = {
          {.title = "Telling patients apart",
           .paragraphs = {"A score says how alike two faces are, up to 1. These are the scores of each test "
                          "patient's last photo, against their own template and against everyone else's. The "
                          "less the two overlap, the better any threshold can do."},
           .charts = score_figures(findings)},
          verification_section(metrics),
          search_section(metrics),
          lag_section(findings.model),
          template_section(metrics),
          group_section(metrics),
          attack_section(metrics.attacks),
          model_section(findings)}};
  if (!findings.history.empty() || !findings.explained_variance.empty())
    page.sections.push_back(training_section(findings));
  return page;
}

}  // namespace clinicface
