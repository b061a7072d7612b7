#include "clinicface/pretrained/weight_file.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "support/files.h"
#include "support/formats.h"
#include "support/zip.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;

// Both files are PyTorch 2.10's torch.save of a = arange(6).view(2, 3).t(), b = arange(4).half()[1:],
// n = an int64 and p = Parameter(ones(1)).
fs::path sample(const char* name) { return test::source_file("tests/pretrained") / name; }

TEST_CASE("Both of PyTorch's formats load, with strides, offsets and float16") {
  const Weights expected{{"a", {{3, 2}, {0, 3, 1, 4, 2, 5}}}, {"b", {{3}, {1, 2, 3}}}, {"p", {{1}, {1}}}};
  CHECK(read_weight_file(sample(GENERATE("zip-format.pt", "pre-zip-format.pt"))) == expected);
}

TEST_CASE("A publisher's pre-zip file loads") {
  const Tensor kernel =
      read_weight_file(test::real_data("models/legacy-format-sample.pt")).at("conv1.weight");
  REQUIRE(kernel.shape == Shape{10, 3, 3, 3});
  const std::size_t start = 1 * 27 + 2 * 9;
  CHECK_THAT(kernel.values[start], Catch::Matchers::WithinAbs(-0.2957905, 1e-6));
  CHECK_THAT(kernel.values[start + 2], Catch::Matchers::WithinAbs(1.2591369, 1e-6));
}

TEST_CASE("A weight file cannot run code, in either format") {
  const test::ScratchFolder folder;
  const std::string target = test::pickled((folder / "made").string());
  // Python would make the folder for each: by a call, by a name from the stack, and as an instance.
  const std::map<std::string, std::string> causes{
      {"cos\nmkdir\n" + target + "\x85R.", "asks for os.mkdir"},
      {test::pickled("os") + test::pickled("mkdir") + "\x93" + target + "\x85R.", "instruction 0x93"},
      {"(" + target + "ios\nmkdir\n.", "instruction 0x69"}};
  for (const auto& [pickle, cause] : causes) {
    CHECK_THROWS_WITH(read_weight_file(folder.write("old.pt", pickle)), ContainsSubstring(cause));
    CHECK_THROWS_WITH(read_weight_file(test::write_zip(folder / "new.pt", {{"model/data.pkl", pickle}})),
                      ContainsSubstring(cause));
  }
  CHECK_FALSE(fs::exists(folder / "made"));
}

TEST_CASE("A small file cannot ask for much memory") {
  const test::ScratchFolder folder;
  const auto read = [&folder](const std::vector<std::int32_t>& shape,
                              const std::vector<std::int32_t>& strides) {
    return read_weight_file(
        folder.write("w.pt", test::pre_zip_file(test::tensor_pickle(shape, strides), {7, 8})));
  };
  CHECK(read({2, 2}, {0, 1}).at("w").values == std::vector<float>{7, 8, 7, 8});
  CHECK_THROWS_WITH(read({20'000, 20'000}, {0, 0}), ContainsSubstring("limit"));
  CHECK_THROWS_WITH(read({1 << 30, 1 << 30, 16}, {0, 0, 0}), ContainsSubstring("limit"));
  CHECK_THROWS_WITH(read({-1, -1}, {0, 0}), ContainsSubstring("impossible shape"));
  CHECK_THROWS_WITH(read({3}, {1}), ContainsSubstring("outside its storage"));
  const fs::path bomb = test::write_zip(
      folder / "bomb.pt",
      {{"m/data.pkl", test::tensor_pickle({1}, {1})}, {"m/data/0", std::string(2'000'000, 0)}},
      ZIP_CM_DEFLATE);
  CHECK_THROWS_WITH(read_weight_file(bomb), ContainsSubstring("200 times its size"));
}

TEST_CASE("A cut-off file is refused, and a changed byte gives weights or an input error") {
  const test::ScratchFolder folder;
  const std::string bytes = read_file(sample(GENERATE("zip-format.pt", "pre-zip-format.pt")));
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    CHECK_THROWS_AS(read_weight_file(folder.write("cut.pt", bytes.substr(0, at))), InputError);
    std::string changed = bytes;
    changed[at] ^= 0x55;
    try {
      const Weights weights = read_weight_file(folder.write("changed.pt", changed));
      CHECK(weights.size() <= 4);
    } catch (const InputError& error) {
      CHECK_THAT(error.what(), ContainsSubstring("changed.pt"));
    }
  }
}

}  // namespace
}  // namespace clinicface
