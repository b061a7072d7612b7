#include "clinicface/evaluation/evaluation.h"

#include <algorithm>

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>

#include "clinicface/evaluation/comparison.h"
#include "clinicface/evaluation/lag.h"
#include "support/embeddings.h"

namespace clinicface {
namespace {

using Catch::Approx;
using test::add_photo;
using test::cosine;

/// Adds noise to the test photos that `affected` picks.
template <typename Predicate>
EmbeddingTable degraded(EmbeddingTable table, double noise, const Predicate& affected) {
  Random random(5, "degraded");
  for (std::size_t row = 0; row < table.embeddings.size(); ++row) {
    const std::span<float> values = table.embeddings[row];
    if (table.samples.rows[row].split != Split::test || !affected(table.samples.rows[row])) continue;
    std::ranges::copy(test::scattered({values.begin(), values.end()}, noise, random), values.begin());
  }
  return table;
}

bool everyone(const Sample& /*sample*/) { return true; }

Comparison compared(const EmbeddingTable& before, const EmbeddingTable& after) {
  return compare_tables(before, after, {}, {0.02, 0.01}, 1);
}

TEST_CASE("the threshold refuses 99% of validation photos against other patients' templates") {
  EmbeddingTable table;
  for (int patient = 0; patient < 11; ++patient)
    add_photo(table, std::to_string(patient), 0, patient * (10 + patient), Split::validation);
  // Of 110 scores one may pass, but the closest two are both the gap of 11 degrees.
  const Metrics metrics = evaluate_table(table, {}, 1).metrics;
  CHECK(metrics.threshold == 0.98163);
  CHECK(metrics.provisional);
  CHECK(evaluate_table(table, {.target_trr = 0.98}, 1).metrics.threshold == 0.97438);
  CHECK_FALSE(evaluate_table(table, {.threshold = 0.8}, 1).metrics.provisional);
}

TEST_CASE("with under eight validation patients the threshold goes halfway up to their lowest own score") {
  const auto threshold_for = [](int patients, int last_drift) {
    EmbeddingTable table;
    for (int patient = 0; patient < patients; ++patient) {
      add_photo(table, std::to_string(patient), 0, 40 * patient, Split::validation);
      add_photo(table, std::to_string(patient), 7, 40 * patient + (patient == patients - 1 ? last_drift : 0),
                Split::validation);
    }
    return evaluate_table(table, {.template_rule = TemplateRule::first}, 1).metrics.threshold.value();
  };
  // Neighbours score cos 40 = 0.76604, and the last patient returns with cos 20 = 0.93969 or cos 50.
  CHECK(threshold_for(4, 20) == Approx(0.85287).margin(2e-5));
  CHECK(threshold_for(4, 50) == 0.76605);
  CHECK(threshold_for(8, 20) == 0.76605);
}

TEST_CASE("changing test embeddings cannot change what was chosen") {
  const EmbeddingTable table = test::simulated_table({.noise = 1});
  const Metrics before = evaluate_table(table, {}, 1).metrics;
  const Metrics after = evaluate_table(degraded(table, 2, everyone), {}, 2).metrics;
  CHECK(Json(static_cast<const OperatingPoint&>(before)) == Json(static_cast<const OperatingPoint&>(after)));
  CHECK_FALSE(before.provisional);
  CHECK(before.search_threshold > before.threshold);
  CHECK(*before.test.trr.value == Approx(0.99).margin(0.004));
  CHECK(after.test.tar.high < before.test.tar.low);
}

TEST_CASE("drifting faces choose a recent template, and a tie chooses the mean") {
  EmbeddingTable drifting;
  for (int patient = 0; patient < 4; ++patient) {
    for (int visit = 0; visit < 6; ++visit)
      add_photo(drifting, std::to_string(patient), visit, patient * 90 + visit * 20, Split::validation);
  }
  const Metrics metrics = evaluate_table(drifting, {.target_trr = 0.85}, 1).metrics;
  CHECK(metrics.template_rule == TemplateRule::ewma);
  CHECK(evaluate_table(drifting, {.weight = 0.25}, 1).metrics.weight == 0.25);
  CHECK(evaluate_table(test::simulated_table({.validation_patients = 20, .noise = 0.1}), {}, 1)
            .metrics.template_rule == TemplateRule::mean);
  CHECK_THROWS_AS(evaluate_table(drifting, {.template_rule = TemplateRule::mean, .weight = 0.5}, 1),
                  InputError);
}

TEST_CASE("what a sample cannot show is not measurable") {
  EmbeddingTable table;
  CHECK_FALSE(evaluate_table(table, {}, 1).metrics.threshold);
  add_photo(table, "A", std::nullopt, 0);
  add_photo(table, "A", std::nullopt, 10);
  const Metrics alone = evaluate_table(table, {.threshold = 0.8}, 1).metrics;
  CHECK(alone.test.tar.value == 1.0);
  for (const auto& value : {alone.test.trr.value, alone.test.top3.value, alone.test.all_pairs.eer,
                            alone.search.fpir.value, alone.replay.tar.value, alone.twin_trr.value}) {
    CHECK_FALSE(value);
  }
  CHECK_FALSE(alone.lag.limit_days);

  // 100 patients with 4 photos give 79,200 impostor pairs: about 8 false accepts at 1e-4, and none at 1e-5.
  const AllPairs pairs =
      evaluate_table(test::simulated_table({.validation_patients = 0}), {}, 1).metrics.test.all_pairs;
  CHECK(pairs.tar_at_far.at(2).tar.value);
  CHECK_FALSE(pairs.tar_at_far.at(3).tar.value);
}

TEST_CASE("the lag trend and its band match a regression worked out on paper") {
  // The line is 1 - 0.01 * lag, with residuals of +-0.01: s = 0.01414, and t(2) = 4.3027.
  const std::vector<ReturnVisit> visits{
      {0, 0.91F, 1, 10}, {1, 0.89F, 1, 10}, {2, 0.71F, 1, 30}, {3, 0.69F, 1, 30}};
  const LagTrend trend = *fit_lag_trend(visits);
  CHECK(trend.slope_per_day == Approx(-0.01));
  CHECK(predict_score(trend, 20).high == Approx(0.8 + 4.3027 * 0.014142 * std::sqrt(1.25)));
  CHECK(implied_tar(trend, 20, 0.8) == Approx(0.5));
  CHECK_FALSE(fit_lag_trend(std::span(visits).first(2)));
}

TEST_CASE("the lag limit is where a known decline crosses the reliable TAR") {
  Random random(1, "lag");
  std::vector<ReturnVisit> visits;
  for (std::size_t patient = 0; patient < 3000; ++patient) {
    const int days = 1 + static_cast<int>(patient % 300);
    visits.push_back({patient, static_cast<float>(random.normal(0.9 - 0.001 * days, 0.03)), 1, days});
  }
  // 95% pass while 0.9 - 0.001 * days - 1.645 * 0.03 is at least 0.7: up to day 150.
  const LagMetrics lag = measure_lag(visits, 0.7, {});
  CHECK(lag.limit_reached);
  CHECK(*lag.limit_days == Approx(150).margin(4));
  CHECK(measure_lag(visits, 0.9, {}).limit_days == 0);

  // As in the write-up, only the trend speaks for the gap between weekly visits and a late survey.
  std::vector<ReturnVisit> two_clusters = visits;
  std::erase_if(two_clusters,
                [](const ReturnVisit& visit) { return visit.lag_days > 30 && visit.lag_days < 250; });
  CHECK(*measure_lag(two_clusters, 0.7, {}).limit_days == Approx(150).margin(4));

  // One child who came back after years does not vouch for years.
  visits.push_back({3000, 0.9F, 1, 900});
  const LagMetrics easy = measure_lag(visits, -0.5, {});
  CHECK((easy.limit_days == 300 && !easy.limit_reached));
  CHECK(std::ranges::all_of(easy.bins, [](const TarBin& bin) { return bin.tar.patients >= 5; }));
}

TEST_CASE("groups, twins and attacks match the table worked out on paper") {
  EmbeddingTable table = test::paper_table();
  for (const auto& [degrees, liveness] : {std::pair(10, 0.9), {50, 0.2}, {20, 0.1}}) {
    Sample& attack = add_photo(table, "A", 9, degrees);
    attack.attack = "print";
    attack.liveness = liveness;
  }
  table.samples.rows[0].liveness = 0.4;
  table.samples.rows[1].liveness = 0.5;
  table.samples.group_names = {"site", "village"};
  for (Sample& sample : table.samples.rows) {
    sample.groups = {sample.patient == "A" || sample.patient == "C" ? "north" : "south", sample.patient};
    sample.twin_set = sample.patient == "C" || sample.patient == "D" ? "pair" : "";
  }
  const Metrics metrics = evaluate_table(table, {.threshold = cosine(30), .min_cell_patients = 2}, 1).metrics;

  const GroupMetrics& sites = metrics.groups.at(0);
  CHECK((sites.cells.at(0).trr.value == 7.0 / 8 && sites.cells.at(0).same_group_trr.value == 1.0));
  CHECK((sites.cells.at(1).trr.value == 5.0 / 8 && sites.cells.at(1).same_group_trr.value == 0.75));
  CHECK((sites.false_accept_ratio == 3.0 && sites.false_reject_ratio == 1.0));
  CHECK((metrics.groups.at(1).cells.empty() && metrics.groups.at(1).suppressed_cells == 4));
  CHECK(metrics.twin_trr.value == 0.5);
  CHECK(metrics.attacks->matched.value == 2.0 / 3);
  CHECK(metrics.attacks->kinds.at(0).apcer.value == 1.0 / 3);
  CHECK(metrics.attacks->bpcer.value == 0.5);
  CHECK(metrics.test.tar.value == 0.5);
  CHECK(metrics.by_template_size.at(0).tar.value == 0.5);
}

TEST_CASE("a model compared with itself differs by zero, and is enough only with enough patients") {
  const EmbeddingTable table = test::simulated_table({.test_patients = 300});
  const Comparison same = compared(table, table);
  CHECK(same.verdict == Verdict::replace);
  for (const Difference& difference :
       {same.overall.tar, same.overall.trr, same.overall.top3, same.groups.at(2).tar}) {
    CHECK(difference.value == 0.0);
    CHECK((difference.low < 0 && difference.high > 0));
  }
  CHECK(*same.overall.tar.low == Approx(-3.841459 / 303.841459));

  for (const int patients : {0, 4, 40}) {
    const EmbeddingTable few = test::simulated_table({.test_patients = patients});
    CHECK(compared(few, few).verdict == Verdict::not_enough_evidence);
  }
}

TEST_CASE("a model that is worse at a single site is refused, even when it is better overall") {
  const EmbeddingTable good = test::simulated_table({.test_patients = 600});
  const auto at_site = [](const Sample& sample) { return sample.groups[0] == "site 1"; };
  const EmbeddingTable poor_elsewhere = degraded(good, 1.2, std::not_fn(at_site));
  const Comparison comparison = compared(poor_elsewhere, degraded(good, 1, at_site));
  CHECK(comparison.overall.tar.low > 0);
  CHECK(comparison.verdict == Verdict::keep);
  CHECK(comparison.reasons.at(0).find("site is site 1") != std::string::npos);
  CHECK(compared(poor_elsewhere, good).verdict == Verdict::replace);
}

}  // namespace
}  // namespace clinicface
