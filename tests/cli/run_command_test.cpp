#include "run_command.h"

#include <cstdlib>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/files.h"
#include "clinicface/stages/workspace.h"
#include "support/files.h"

namespace clinicface::test {
namespace {

using Catch::Matchers::ContainsSubstring;

void use_real_models() { setenv("CLINICFACE_MODELS", real_data("models").c_str(), 1); }

TEST_CASE("Real photos go through all three phases to a verified export, and only once", "[run]") {
  use_real_models();
  const ScratchFolder folder;
  std::string table = "photo,patient,split\n";
  for (int person = 1; person <= 12; ++person) {
    for (int photo = 1; photo <= 4; ++photo) {
      const char* split = person <= 3 ? "test" : person <= 6 ? "validation" : "train";
      table +=
          std::format("{}/s{}/{}.pgm,{},{}\n", real_data("data/orl").string(), person, photo, person, split);
    }
  }
  const std::vector<std::string> command{"run",
                                         folder.write("orl.csv", table),
                                         "-w",
                                         folder / "work",
                                         "--config",
                                         source_file("configs/published.json"),
                                         "--max-epochs=1",
                                         "--set=train.batch.triplets=8",
                                         "--skip=int8",
                                         "--skip=float16"};
  const Json first = run_for_json(command);
  CHECK(first["prepare"]["kept"] == 48);
  for (const Json& phase : first["train"]["phases"]) CHECK(phase["epochs"] == 1);
  CHECK(first["evaluate"]["untuned"]["test"]["all_pairs"]["eer"] < 0.1);
  CHECK(first["export"]["passed"] == true);
  CHECK(fs::exists(folder / "work/release/model.pt"));

  const Json second = run_for_json(command);
  for (const auto& [stage, summary] : second.items()) {
    INFO(stage);
    CHECK(summary["up_to_date"] == true);
  }
}

TEST_CASE("pairs tells real faces apart, and counts a photo without a face as an error", "[pairs]") {
  use_real_models();
  const ScratchFolder folder;
  for (int person = 1; person <= 3; ++person) {
    for (int photo = 1; photo <= 2; ++photo) {
      folder.write(std::format("s{0}/s{0}_000{1}.jpg", person, photo),
                   read_file(real_data(std::format("data/orl/s{}/{}.pgm", person, photo))));
    }
  }
  folder.write("s3/s3_0003.jpg", "no photo");
  const auto judge = [&folder](std::string_view list) {
    return run_for_json({"pairs", folder.write("pairs.txt", list), folder.path()});
  };
  CHECK(judge("2\t1\r\ns1\t1\t2\r\ns1\t1\ts2\t1\r\n\r\ns2 1 2\ns2 2 s3 1")["accuracy"] == 1);
  const Json with_failure = judge("2 1\ns1 1 2\ns1 1 s2 1\ns2 1 2\ns2 2 s3 3\n");
  CHECK(with_failure["pairs_without_face"] == 1);
  CHECK(with_failure["accuracy"] <= 0.75);
  CHECK_THAT(run_command({"pairs", folder.write("pairs.txt", "2 1\ns1 1 2\n"), folder.path()}).errors,
             ContainsSubstring("promises 4 pairs"));
}

TEST_CASE("Bad usage exits with 2 and a message that names the cause", "[program]") {
  const ScratchFolder folder;
  const std::string config = folder.write("config.json", R"({"seed": 1, "seed": 2})");
  const Workspace held = Workspace::create(folder / "held");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"trian"}, "\"trian\" was not expected"},
      {{"train"}, "--workspace"},
      {{"train", "-w", folder / "absent"}, "is not a workspace"},
      {{"train", "-w", folder / "held"}, "another clinicface process"},
      {{"prepare", "photos.csv", "-w", folder.path()}, "holds other files"},
      {{"doctor", "--threads", "0"}, "--threads"},
      {{"doctor", "--device", "tpu"}, "auto, cpu, cuda, mps"},
      {{"doctor", "--config", config}, "config.json gives the key \"seed\" twice"},
      {{"doctor", "--config", folder / "absent.json"}, "absent.json"}};
  for (const auto& [arguments, message] : cases) {
    const CommandResult result = run_command(arguments);
    CHECK(result.code == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.errors, ContainsSubstring(message));
  }
}

TEST_CASE("Every command's help has an example", "[program]") {
  const std::string command = GENERATE("run", "prepare", "split", "train", "runs", "embed", "evaluate",
                                       "export", "pairs", "compare", "forget", "generate", "demo", "doctor");
  CHECK_THAT(run_command({command, "--help"}).out, ContainsSubstring("Example: clinicface " + command));
}

}  // namespace
}  // namespace clinicface::test
