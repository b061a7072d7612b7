#include <chrono>
#include <csignal>
#include <thread>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sys/wait.h>
#include <unistd.h>

#include "clinicface/core/files.h"
#include "clinicface/core/random.h"
#include "clinicface/core/text.h"
#include "clinicface/synthetic/photos.h"
#include "clinicface/vision/image.h"
#include "run_command.h"
#include "support/files.h"

namespace clinicface::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Arguments = std::vector<std::string>;

/// Thirty children's finished crops, prepared and split.
struct SmallWorkspace {
  SmallWorkspace() { prepare(work, 0); }

  /// Each `turn` gives other children to validation and test.
  void prepare(const std::string& workspace, std::size_t turn) const {
    const Clinic clinic = plan_clinic({.patients = 30, .photos = 150, .bad_photo_share = 0, .twin_share = 0});
    std::string table = "photo,patient,split\n";
    for (std::size_t i = 0; i < clinic.photos.size(); ++i) {
      const Crop crop = draw_crop(clinic, i);
      const std::string name = std::format("{}.png", i);
      if (!fs::exists(folder / name)) folder.write(name, encode_png(view_of(crop)));
      const std::size_t child = clinic.photos[i].child;
      constexpr std::array splits{"test", "validation", "train", "train", "train"};
      table += std::format("{},child-{}{},{}\n", name, child, id_suffix,
                           splits.at((child + turn) % splits.size()));
    }
    run_for_json({"prepare", folder.write("visits.csv", table), "-w", workspace, "--cropped"});
    run_for_json({"split", "-w", workspace});
  }

  /// All three phases, briefly.
  Arguments train(const Arguments& more = {}) const {
    Arguments command{"train",
                      "-w",
                      work,
                      "--threads=1",
                      "--config=compact",
                      "--set=train.max_epochs=2",
                      "--set=train.batch.patients=4",
                      "--set=train.head.learning_rate=1e-3",
                      "--set=train.top.learning_rate=1e-3",
                      "--set=train.criterion=loss"};
    command.insert(command.end(), more.begin(), more.end());
    return command;
  }

  std::string model_bytes(const std::string& run) const {
    return read_file(fs::path(work) / "runs" / run / "model.safetensors");
  }

  ScratchFolder folder;
  std::string id_suffix;
  std::string work = folder / "work";
};

/// Starts the built program, and signals it a while after `file` appears. Returns its wait status.
int signal_later(Arguments arguments, const fs::path& file, std::chrono::milliseconds delay, int signal) {
  arguments.insert(arguments.begin(), CLINICFACE_PROGRAM);
  arguments.emplace_back("--quiet");
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  const auto written_at = [&file] {
    std::error_code missing;
    return fs::last_write_time(file, missing);
  };
  const auto before = written_at();
  const pid_t child = fork();
  if (child == 0) _exit(execv(pointers[0], pointers.data()));
  int status = 0;
  while (written_at() == before) {
    if (waitpid(child, &status, WNOHANG) == child) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  std::this_thread::sleep_for(delay);
  kill(child, signal);
  waitpid(child, &status, 0);
  return status;
}

TEST_CASE_METHOD(SmallWorkspace, "The same command finds its run, and any change starts another", "[train]") {
  const Json first = run_for_json(train());
  CHECK(first["phases"].size() == 3);
  CHECK(first["up_to_date"] == false);
  const std::string weights = model_bytes("run-1");
  CHECK(run_for_json(train({"--seed=1"}))["run"] == "run-2");
  CHECK(run_for_json(train({"--set=train.loss.margin=0.3"}))["run"] == "run-3");

  const Json again = run_for_json({"train", "-w", work, "--config", work + "/runs/run-1/config.json"});
  CHECK(again["run"] == "run-1");
  CHECK(again["up_to_date"] == true);
  CHECK(run_for_json({"embed", "-w", work, "-o", folder / "embeddings.csv"})["model"] == "run-1");
  CHECK_THAT(run_command(train({"--seed=2", "--name=run-1"})).errors, ContainsSubstring("never overwritten"));

  // Another photo under the same name.
  folder.write("20.png", encode_png(view_of(draw_crop(plan_clinic({.patients = 1, .seed = 9}), 0))));
  folder.write("10.png", encode_png(view_of(draw_crop(plan_clinic({.patients = 1, .seed = 8}), 0))));
  prepare(work, 0);
  CHECK(run_for_json(train())["run"] == "run-4");
  CHECK(model_bytes("run-1") == weights);
}

TEST_CASE_METHOD(SmallWorkspace, "A run that is killed at random moments ends with an unbroken run's weights",
                 "[train]") {
  run_for_json(train({"--name=unbroken"}));
  // With a checkpoint before every step, most of the time goes to saving, and so most kills fall there.
  const Arguments command = train({"--name=killed", "--set=train.checkpoint_seconds=0"});
  const fs::path checkpoint = fs::path(work) / "runs/killed/checkpoint.safetensors";
  const int stopped = signal_later(command, checkpoint, {}, SIGINT);
  CHECK((WIFEXITED(stopped) && WEXITSTATUS(stopped) == 130));

  Random random(1, "kills");
  int kills = 0;
  while (kills < 8 && WIFSIGNALED(signal_later(command, checkpoint,
                                               std::chrono::milliseconds(random.below(500)), SIGKILL)))
    ++kills;
  CHECK(kills > 0);
  run_for_json(train({"--name=killed"}));
  CHECK((model_bytes("killed") == model_bytes("unbroken")));
  CHECK_FALSE(fs::exists(checkpoint));
}

TEST_CASE_METHOD(SmallWorkspace, "Patients whom an ancestor trained on are left out", "[train]") {
  run_for_json(train());
  const std::string parent = work + "/runs/run-1";
  CHECK(read_file(parent + "/trained-on.json").find("child-") == std::string::npos);

  // The six validation children are now the earlier test children, and the test children had trained.
  work = folder / "next";
  id_suffix = GENERATE("", "-renamed");
  prepare(work, 1);
  CHECK(run_for_json(train({"--from", parent}))["validation_patients"] == 6);
  CHECK(run_for_json({"embed", "-w", work, "-o", folder / "embeddings.csv"})["patients_moved_to_train"] == 6);
  const Json evaluation = run_for_json({"evaluate", "-w", work, "--set=evaluate.baselines=false"});
  CHECK(evaluation["patients_left_out"] == 6);
  CHECK(evaluation["test"]["tar"].is_null());

  write_file(parent + "/trained-on.json", R"({"format": 1, "salt": 7})");
  CHECK(run_command(train({"--from", parent})).code == 2);
}

TEST_CASE_METHOD(SmallWorkspace, "An export is not judged on its run's training patients", "[train]") {
  run_for_json(train());
  run_for_json({"export", "-w", work, "--skip=int8", "--skip=float16", "--skip=torchscript",
                "--set=evaluate.baselines=false"});
  prepare(work, 1);
  const auto embed_to = [this](const char* name) {
    return Arguments{"embed", "-w", work, "--model", work + "/release/model.onnx", "-o", folder / name};
  };
  CHECK(run_for_json(embed_to("embeddings.npy"))["patients_moved_to_train"] == 6);
  CHECK(run_command(embed_to("embeddings.npy")).code == 0);
  CHECK_THAT(run_command(embed_to("visits.npy")).errors, ContainsSubstring("not an embedding table"));
}

TEST_CASE_METHOD(SmallWorkspace, "A time limit ends with a finished model", "[train]") {
  const Json summary = run_for_json(train({"--max-time=0s"}));
  CHECK(summary["phases"][2]["end"] == "max_time");
  CHECK_FALSE(model_bytes("run-1").empty());
}

TEST_CASE_METHOD(SmallWorkspace, "A bad setting is refused by name before any run begins", "[train]") {
  const std::vector<std::pair<std::string, std::string>> cases(
      {{"train.loss.scal=3", "Did you mean \"train.loss.scale\""},
       {"triplets=3", "train.batch.triplets"},
       {"train.loss.kind=triplet", "semi_hard_triplet"},
       {"train.batch.patients=2.5", "whole number"},
       {"train.batch.patients=1", "from 2"},
       {"seed=-1", "0 or more"},
       {"train.max_epochs=0.9", "whole number"},
       {"train.top_layer=mixed_7a", "no layer"},
       {"train.name=../outside", "train.name"},
       {"train.from=last-year", "no finished run"}});
  for (const auto& [setting, message] : cases) {
    const CommandResult result = run_command(train({"--set", setting}));
    CHECK(result.code == 2);
    CHECK_THAT(result.errors, ContainsSubstring(message));
  }
  CHECK_FALSE(fs::exists(work + "/runs"));
}

}  // namespace
}  // namespace clinicface::test
