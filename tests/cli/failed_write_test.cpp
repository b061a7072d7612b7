#include <csignal>
#include <cstdlib>
#include <map>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <sys/resource.h>
#include <sys/wait.h>

#include "clinicface/core/fingerprint.h"
#include "clinicface/stages/load_dataset.h"
#include "format_1.h"

namespace clinicface::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// A limit on the size of files stands in for a full disk, and needs no privilege.
CommandResult run_with_room(rlim_t bytes, Format1::Arguments arguments) {
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{bytes, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  arguments.emplace_back("--quiet");
  const CommandResult result = run_command(arguments);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  return result;
}

/// A hash of each file, but for what a command may keep for its next try.
std::map<fs::path, std::uint64_t> results_in(const fs::path& folder) {
  std::map<fs::path, std::uint64_t> hashes;
  for (fs::recursive_directory_iterator entry(folder); entry != end(entry); ++entry) {
    const fs::path& path = entry->path();
    const fs::path name = path.filename();
    if (name == "cache" || name == "private" || name == "run-2") entry.disable_recursion_pending();
    if (entry->is_regular_file() && name != "photo-hashes.csv" && name != "stated-links.csv" &&
        !name.string().ends_with(".lock")) {
      hashes[path] = stable_hash(MappedFile(path).bytes());
    }
  }
  return hashes;
}

TEST_CASE_METHOD(Format1, "A command that runs out of room says so, and leaves every earlier result") {
  run_for_json(in_work({"evaluate", "--set=evaluate.baselines=false"}));
  run_for_json(in_work({"embed", "-o", *this / "vectors.npy"}));
  run_for_json({"generate", *this / "drawn", "--patients=2", "--photos=2"});
  const Arguments brief_export =
      in_work({"export", "--skip=int8", "--skip=float16", "--skip=torchscript", "--seed=1"});
  // Each limit lets the command's first small files through.
  const std::vector<std::pair<rlim_t, Arguments>> cases{
      {2000, prepare({"--group", "name"})},
      {100, in_work({"split", "--reshuffle", "--seed=4"})},
      {100'000, in_work({"train", "--config=compact", "--max-time=0s"})},
      {10'000, in_work({"evaluate", "--set=evaluate.baselines=false", "--threshold=0.5"})},
      {10'000, in_work({"embed", "-o", *this / "vectors.npy"})},
      {1'000'000, brief_export},
      {100, in_work({"forget", "kid-0", "--yes"})},
      {1000, {"generate", *this / "drawn", "--patients=3", "--photos=3"}},
      {1000, in_gallery({"enrol", *this / "photos/1-b.png", "--patient=kid-1", "--cropped"})},
      {1000, in_gallery({"forget", "kid-1", "--yes"})},
      {100'000, in_gallery({"migrate", "--release", work / "release", "-o", *this / "next.gallery"})}};
  for (const auto& [room, arguments] : cases) {
    INFO(arguments[0] << ' ' << arguments[1]);
    const auto before = results_in(path());
    const CommandResult result = run_with_room(room, arguments);
    CHECK(result.code == 2);
    CHECK_THAT(result.errors, ContainsSubstring("space"));
    CHECK((results_in(path()) == before));
  }
}

TEST_CASE_METHOD(Format1, "A forget that runs out of room is finished by the same command") {
  const Arguments command = in_work({"forget", "kid-0", "--yes"});
  for (const rlim_t room : {600, 2000, 100'000}) CHECK(run_with_room(room, command).code == 2);
  CHECK_THROWS_WITH(load_dataset(Workspace::open(work)), ContainsSubstring("forget again"));
  run_for_json(command);
  CHECK(load_dataset(Workspace::open(work)).crops.size() == 20);
}

TEST_CASE_METHOD(Format1, "The program reports a closed output or a quota, and writes no log into a file") {
  const auto run = [this](std::string_view before, std::string_view after) {
    const std::string line =
        std::format("cd '{}'; {} '{}' {}", path().string(), before, CLINICFACE_PROGRAM, after);
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  };
  CHECK(run("", "split -w work >&- 2>log") == 2);
  CHECK_THAT(read_file(*this / "log"), ContainsSubstring("standard output"));
  CHECK(run("", "split -w work --seed 3 --set split.test=2 <&- >&- 2>&-") == 2);
  CHECK(fs::is_empty(work / ".lock"));
  CHECK(run("ulimit -f 8;", "embed -w work -o e.csv --threads 1 -q 2>log") == 2);
  CHECK_THAT(read_file(*this / "log"), ContainsSubstring("Free some space"));
}

}  // namespace
}  // namespace clinicface::test
