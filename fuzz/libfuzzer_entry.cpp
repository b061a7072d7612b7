// NOLINTBEGIN(readability-identifier-naming): libFuzzer chooses the names.
#include <csignal>
#include <cstdint>
#include <ctime>
#include <span>

#include "harness.h"

namespace clinicface::fuzz {
namespace {

/// Of the processor, so that a busy or suspended machine raises no false alarm.
constexpr std::clock_t max_seconds_an_input = 5;

void write_seeds(const fs::path& folder) {
  for (std::size_t index = 0; index < parsers().size(); ++index) {
    int number = 0;
    for (const std::string& seed : parsers()[index].seeds)
      write_file(folder / std::format("seed-{}-{}", index, ++number), static_cast<char>(index) + seed);
  }
}

}  // namespace

/// `--seeds=FOLDER` first writes the seeds there. libFuzzer ignores options with two dashes.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view option = "--seeds=";
  for (const std::string_view argument : std::span(*arguments, *count)) {
    if (argument.starts_with(option)) write_seeds(argument.substr(option.size()));
  }
  // At the limit of `ulimit -t`, libFuzzer is asked to end as it does after a clean run.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::clock_t start = std::clock();
  accepts({reinterpret_cast<const char*>(data), size});
  expect(std::clock() - start < max_seconds_an_input * CLOCKS_PER_SEC, "a small input is read quickly");
  return 0;
}

}  // namespace clinicface::fuzz
// NOLINTEND(readability-identifier-naming)
