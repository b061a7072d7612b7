#include "clinicface/dataset/split_plan.h"

#include <algorithm>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/random.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;
using Ids = std::vector<std::string>;

/// One kept photo for each of the patients "0" to `count - 1`.
PhotoTable table_of(int count) {
  PhotoTable table;
  for (int i = 0; i < count; ++i) table.rows.push_back({{.patient = std::to_string(i)}});
  return table;
}

SplitPlan plan(const PhotoTable& table, const Splits& history = {}, const std::vector<Link>& links = {},
               std::uint64_t seed = 0) {
  return plan_split(table, identities_of(table, links), history, {}, seed);
}

long count_of(const Splits& splits, Split split) {
  return std::ranges::count(splits, split, &Splits::value_type::second);
}

std::string first_in(const Splits& splits, Split split) {
  return std::ranges::find(splits, split, &Splits::value_type::second)->first;
}

TEST_CASE("small sets give validation and test their share, whatever the seed") {
  for (const auto& [patients, held_out] : {std::pair(2, 0), {3, 1}, {4, 1}, {10, 2}, {20, 3}, {40, 4}}) {
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      INFO(patients << " patients, seed " << seed);
      const Splits splits = plan(table_of(patients), {}, {}, seed).splits;
      REQUIRE(count_of(splits, Split::validation) == held_out);
      REQUIRE(count_of(splits, Split::test) == held_out);
    }
  }
  CHECK(plan(table_of(40), {}, {}, 1).splits != plan(table_of(40), {}, {}, 2).splits);
}

TEST_CASE("nobody moves as the set grows and is shuffled, and the shares hold") {
  Splits history;
  for (int patients = 40; patients < 3000; patients += patients * 3 / 10) {
    PhotoTable table = table_of(patients);
    const SplitPlan ordered = plan(table, history);
    Random(0, "shuffle").shuffle(table.rows);
    REQUIRE(plan(table, history).splits == ordered.splits);
    REQUIRE(std::ranges::includes(ordered.splits, history));
    CHECK(ordered.added == patients - history.size());
    for (const Split split : {Split::validation, Split::test}) {
      CHECK(std::abs(static_cast<double>(count_of(ordered.splits, split)) / patients - 0.1) < 0.02);
    }
    history = ordered.splits;
  }
}

TEST_CASE("a link to a training child takes a child out of the test set") {
  const PhotoTable table = table_of(40);
  const Splits before = plan(table).splits;
  const std::string tested = first_in(before, Split::test);
  for (const Relation relation : {Relation::same, Relation::twins, Relation::shared_photo}) {
    const SplitPlan after = plan(table, before, {{tested, first_in(before, Split::train), relation}});
    Splits expected = before;
    expected[tested] = Split::train;
    CHECK(after.splits == expected);
    CHECK(after.moved == 1);
  }
  CHECK(plan(table, before, {{tested, first_in(before, Split::train), Relation::different}}).splits ==
        before);
  // The training id need not be in this quarter's table.
  Splits history = before;
  history["gone"] = Split::train;
  CHECK(plan(table, history, {{tested, "gone"}}).splits.at(tested) == Split::train);
}

TEST_CASE("the table's split column wins over history, but not over a link") {
  PhotoTable table = table_of(3);
  for (PhotoRecord& row : table.rows) row.given_split = Split::test;
  table.rows[0].given_split = Split::validation;
  const SplitPlan result = plan(table, {{"2", Split::train}}, {{"0", "1", Relation::twins}});
  CHECK(result.splits == Splits{{"0", Split::validation}, {"1", Split::validation}, {"2", Split::test}});
  CHECK((result.overruled == 1 && result.moved == 1));
}

TEST_CASE("links join ids into children and children into twins") {
  const std::vector<Link> links{
      {"10", "9"}, {"9", "-old"}, {"10", "3", Relation::twins}, {"3", "4", Relation::shared_photo}};
  const Identities identities = identities_of(table_of(11), links);
  CHECK(identities.ids_of("10") == Ids{"9", "10", "-old"});
  CHECK((identities.twin_set_of("9") == "3" && identities.twin_set_of("3") == "3" &&
         identities.twin_set_of("4").empty()));
  CHECK(identities.family_of("4") == Ids{"3", "4", "9", "10", "-old"});
  CHECK(identities.child_of("5") == "5");
}

TEST_CASE("links that contradict each other or pool a crowd are refused") {
  const std::vector<Link> contradictory{{"1", "2"}, {"2", "3"}, {"1", "3", Relation::different}};
  CHECK_THROWS_WITH(identities_of({}, contradictory), ContainsSubstring("linked as different"));
  std::vector<Link> crowd;
  crowd.reserve(max_ids_per_child);
  for (std::size_t i = 0; i < max_ids_per_child; ++i) crowd.push_back({std::to_string(i), "pending"});
  CHECK_THROWS_WITH(identities_of({}, crowd), ContainsSubstring("placeholder"));
}

TEST_CASE("under any links a family shares a split, and nobody who trained is ever held out") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    INFO("seed " << seed);
    Random random(seed, "quarters");
    std::vector<Link> links;
    Splits history;
    for (int patients = 5; patients < 120; patients += 1 + static_cast<int>(random.below(60))) {
      // Only 2n and 2n + 1 may be one child, and never twins, so that no links contradict each other.
      const std::size_t even = 2 * random.below(patients / 2 - 1);
      const auto id = [](std::size_t number) { return std::to_string(number); };
      links.push_back({id(even), id(even + 1), Relation::same});
      links.push_back({id(random.below(even + 2)), id(patients - 1), Relation::twins});
      links.push_back({id(random.below(patients)), id(random.below(patients)), Relation::shared_photo});
      PhotoTable table = table_of(patients);
      const Splits splits = plan(table, history, links, seed).splits;
      REQUIRE(std::ssize(splits) == patients);
      for (const Link& link : links) REQUIRE(splits.at(link.a) == splits.at(link.b));
      for (const auto& [patient, before] : history) REQUIRE(splits.at(patient) <= before);
      random.shuffle(table.rows);
      random.shuffle(links);
      REQUIRE(plan(table, history, links, seed).splits == splits);
      REQUIRE(plan(table, splits, links, seed + 1).splits == splits);
      history = splits;
    }
  }
}

}  // namespace
}  // namespace clinicface
