#include "clinicface/core/json.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/settings.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string nested(std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); }

TEST_CASE("JSON may repeat a key only in another object") {
  CHECK(parse_json(R"({"a": {"a": 1}, /* comment */ "b": [{"a": 2}, {"a": 3}]})", "file").size() == 2);
  CHECK_THROWS_WITH(parse_json(R"({"a": {"b": 1}, "c": [], "a": 2})", "file"), ContainsSubstring("twice"));
}

TEST_CASE("JSON that is too deep or too wide is refused") {
  CHECK(parse_json(nested(64), "file").is_array());
  CHECK_THROWS_WITH(parse_json(nested(65), "file"), ContainsSubstring("64 levels"));
  CHECK_THROWS_WITH(parse_assignment("a=" + nested(60'000), {{"a", 1}}), ContainsSubstring("64 levels"));
  std::string wide = "{";
  for (int key = 0; key <= 10'000; ++key) wide += std::format("\"{}\":0,", key);
  CHECK_THROWS_WITH(parse_json(wide, "file"), ContainsSubstring("10000 keys"));
}

TEST_CASE("A setting's value that is not UTF-8 is bad input") {
  Json settings{{"seed", 1}};
  CHECK_THROWS_AS(apply_settings(settings, parse_assignment("seed=\xFF", settings), "--set", std::identity()),
                  InputError);
}

}  // namespace
}  // namespace clinicface
