#include "clinicface/training/state.h"

#include <catch2/catch_test_macros.hpp>

#include "clinicface/network/safetensors.h"
#include "support/files.h"

namespace clinicface {
namespace {

TEST_CASE("A damaged checkpoint gives way to the one before it") {
  const test::ScratchFolder folder;
  CHECK_FALSE(load_checkpoint(folder.path()));
  TrainingState state{
      {.phases = {{.plateau = {0.1 / 3, 0.7, 4}}}}, {{"layer", {{1}, {1}}}}, {{"adam/layer", {{1}, {2}}}}};
  for (const int step : {10, 20}) {
    state.history.phases[0].step = step;
    save_checkpoint(folder.path(), state);
  }
  const TrainingState loaded = load_checkpoint(folder.path()).value();
  CHECK(Json(loaded.history) == Json(state.history));
  CHECK(loaded.best == Weights{{"layer", {{1}, {1}}}});
  CHECK(loaded.learner == Weights{{"adam/layer", {{1}, {2}}}});

  std::string bytes = read_file(folder / "checkpoint.safetensors");
  bytes.back() ^= 1;
  folder.write("checkpoint.safetensors", bytes);
  CHECK(load_checkpoint(folder.path())->history.phases[0].step == 10);
}

TEST_CASE("A whole checkpoint without a history is refused") {
  const test::ScratchFolder folder;
  write_safetensors(folder / "checkpoint.safetensors", {}, {{"format", "1"}, {"history", R"({"phases":1})"}});
  CHECK_THROWS_AS(load_checkpoint(folder.path()), InputError);
}

}  // namespace
}  // namespace clinicface
