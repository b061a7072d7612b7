// What must hold of the rates for any table, tried on seeded random ones.
#include <algorithm>

#include <catch2/catch_test_macros.hpp>

#include "clinicface/evaluation/evaluation.h"
#include "support/embeddings.h"

namespace clinicface {
namespace {

using Visits = std::vector<std::vector<float>>;

/// From 5 to 24 patients, with one to five visits each. The first has at least two.
std::vector<Visits> random_patients(Random& random) {
  std::vector<Visits> patients(5 + random.below(20));
  const double noise = random.uniform(0.2, 2);
  for (Visits& visits : patients) {
    const std::vector<float> face = test::scattered(std::vector<float>(6), 1, random);
    visits.resize(1 + random.below(4) + (&visits == patients.data() ? 1 : 0));
    for (std::vector<float>& visit : visits) visit = test::scattered(face, noise, random);
  }
  return patients;
}

EmbeddingTable shuffled_table(const std::vector<Visits>& patients, Random& random) {
  std::vector<std::pair<std::size_t, int>> rows;
  for (std::size_t patient = 0; patient < patients.size(); ++patient) {
    for (int visit = 0; visit < std::ssize(patients[patient]); ++visit) rows.emplace_back(patient, visit);
  }
  random.shuffle(rows);
  EmbeddingTable table;
  for (const auto& [patient, visit] : rows) {
    table.samples.rows.push_back({"photo", std::to_string(patient), test::day(visit), Split::test});
    table.embeddings.push_back(patients[patient][visit]);
  }
  return table;
}

struct Counts {
  std::size_t accepted = 0;
  std::size_t refused_others = 0;
  std::size_t in_top3 = 0;
  std::size_t probes = 0;
};

/// The last-visit protocol, one score at a time.
Counts count_plainly(const std::vector<Visits>& patients, TemplateRule rule, double threshold) {
  std::vector<Template> templates(patients.size());
  for (std::size_t i = 0; i < patients.size(); ++i) {
    for (const auto& visit : std::span(patients[i]).first(std::max<std::size_t>(patients[i].size() - 1, 1)))
      add_to_template(templates[i], visit, rule);
  }
  Counts counts;
  for (std::size_t i = 0; i < patients.size(); ++i) {
    if (patients[i].size() < 2) continue;
    const float own = score(templates[i], patients[i].back());
    std::size_t better = 0;
    for (std::size_t other = 0; other < patients.size(); ++other) {
      if (other == i) continue;
      const float theirs = score(templates[other], patients[i].back());
      counts.refused_others += theirs < threshold;
      better += theirs >= own;
    }
    counts.accepted += own >= threshold;
    counts.in_top3 += better < 3;
    ++counts.probes;
  }
  return counts;
}

void require_rate(const Rate& rate, std::size_t count, std::size_t trials) {
  REQUIRE(rate.count == count);
  REQUIRE(rate.trials == trials);
  REQUIRE(std::abs(*rate.value - static_cast<double>(count) / static_cast<double>(trials)) < 1e-12);
  REQUIRE((0 <= *rate.low && *rate.low <= *rate.value && *rate.value <= *rate.high && *rate.high <= 1));
  REQUIRE(*rate.low < *rate.high);
}

TEST_CASE("on any table in any order, the rates are those of a plain count and lie in their intervals") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    INFO("seed " << seed);
    Random random(seed, "tables");
    const std::vector<Visits> patients = random_patients(random);
    const auto rule = static_cast<TemplateRule>(random.below(3));
    const double threshold = static_cast<double>(random.below(190)) / 100 - 0.9;
    const Counts counts = count_plainly(patients, rule, threshold);
    const SplitMetrics found =
        evaluate_table(shuffled_table(patients, random), {.threshold = threshold, .template_rule = rule}, 1)
            .metrics.test;
    require_rate(found.tar, counts.accepted, counts.probes);
    require_rate(found.trr, counts.refused_others, counts.probes * (patients.size() - 1));
    require_rate(found.top3, counts.in_top3, counts.probes);
  }
}

TEST_CASE("for any scores, the threshold for a share is the lowest that keeps to it") {
  Random random(1, "scores");
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<float> scores(1 + random.below(300));
    // Coarse, so that many are equal.
    for (float& value : scores) value = static_cast<float>(random.below(127)) / 64 - 0.987654F;
    const auto accepted = [&scores](double threshold) {
      return static_cast<double>(
          std::ranges::count_if(scores, [=](float value) { return value >= threshold; }));
    };
    const double share = random.uniform(0, 0.99);
    const double threshold = ScoreDistribution(scores).threshold_for(share).value();
    const double allowed = share * static_cast<double>(scores.size());
    REQUIRE(accepted(threshold) <= allowed);
    REQUIRE(accepted(threshold - 2.0 / threshold_steps_per_unit) > allowed);
  }
}

}  // namespace
}  // namespace clinicface
