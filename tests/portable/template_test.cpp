#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "clinicface/core/random.h"
#include "clinicface/portable/clinicface.h"

namespace clinicface {
namespace {

using Catch::Approx;
using Vector = std::vector<float>;

Template template_of(const std::vector<Vector>& embeddings, TemplateRule rule, double weight = 0) {
  Template enrolled;
  for (const Vector& embedding : embeddings) add_to_template(enrolled, embedding, rule, weight);
  return enrolled;
}

std::vector<Vector> random_units(Random& random, std::size_t count) {
  std::vector<Vector> units(count, Vector(128));
  for (Vector& unit : units) {
    for (float& value : unit) value = static_cast<float>(random.normal());
    unit = unit_length(unit);
  }
  return units;
}

}  // namespace

TEST_CASE("each template rule, worked out on paper") {
  const std::vector<Vector> visits{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  CHECK(template_of(visits, TemplateRule::first).values == Vector{1, 0, 0});
  CHECK(template_of(visits, TemplateRule::last).values == Vector{0, 0, 1});
  // Scaling to unit length between visits would weigh them unequally.
  for (const float value : template_of(visits, TemplateRule::mean).values) CHECK(value == Approx(1.0 / 3));
  const Template ewma = template_of(visits, TemplateRule::ewma, 0.25);
  CHECK(ewma.values == Vector{0.5625, 0.1875, 0.25});
  CHECK(ewma.photos == 3);
  CHECK(score(ewma, Vector{0, 0, 1}) == Approx(4 / std::sqrt(81.0 + 9 + 16)));
}

TEST_CASE("under every rule one photo is its own template") {
  const auto rule = GENERATE(TemplateRule::first, TemplateRule::last, TemplateRule::mean, TemplateRule::ewma);
  const Vector unit{0.6F, 0.8F};
  const Template enrolled = template_of({unit}, rule, 0.1);
  CHECK(score(enrolled, unit) == Approx(1));
  CHECK(enrolled.values == unit);
}

TEST_CASE("the mean ignores order, and EWMA's ends are first and last") {
  Random random(4, "templates");
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<Vector> visits = random_units(random, 1 + random.below(40));
    const Vector probe = random_units(random, 1)[0];
    REQUIRE(template_of(visits, TemplateRule::ewma, 0).values == visits.front());
    REQUIRE(template_of(visits, TemplateRule::ewma, 1).values == visits.back());
    const float in_order = score(template_of(visits, TemplateRule::mean), probe);
    random.shuffle(visits);
    REQUIRE(score(template_of(visits, TemplateRule::mean), probe) == Approx(in_order).margin(1e-6));
  }
}

TEST_CASE("a template that cancels out scores zero") {
  CHECK(score(template_of({{1, 0}, {-1, 0}}, TemplateRule::mean), Vector{1, 0}) == 0);
}

TEST_CASE("an embedding of another length is an error, never a score") {
  Template enrolled = template_of({{1, 0}}, TemplateRule::mean);
  CHECK_THROWS_AS(score(enrolled, Vector{1, 0, 0}), std::invalid_argument);
  CHECK_THROWS_AS(score(Template{}, Vector{1, 0}), std::invalid_argument);
  CHECK_THROWS_AS(add_to_template(enrolled, Vector{1}, TemplateRule::mean), std::invalid_argument);
  CHECK(enrolled.photos == 1);
}

TEST_CASE("any EWMA is the weighted sum of its visits, and scores from -1 to 1") {
  Random random(5, "weights");
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<Vector> visits = random_units(random, 1 + random.below(12));
    const double weight = random.uniform();
    const Template enrolled = template_of(visits, TemplateRule::ewma, weight);
    const std::size_t axis = random.below(128);
    double sum = 0;
    for (std::size_t i = 0; i < visits.size(); ++i)
      sum += (i == 0 ? 1 : weight) * std::pow(1 - weight, visits.size() - 1 - i) * visits[i][axis];
    REQUIRE(enrolled.values[axis] == Approx(sum).margin(1e-6));
    REQUIRE(std::abs(score(enrolled, visits[random.below(visits.size())])) <= 1 + 1e-6);
  }
}

}  // namespace clinicface
