#include "commands.h"

#include "clinicface/core/build.h"

namespace clinicface::cli {

std::vector<Command> all_commands() {
  if constexpr (is_trainer_build) {
    return {train_command(), embed_command(), generate_command(), doctor_command()};
  } else {
    return {run_command(),    prepare_command(),  split_command(),    train_command(), runs_command(),
            embed_command(),  evaluate_command(), export_command(),   pairs_command(), compare_command(),
            forget_command(), gallery_command(),  generate_command(), demo_command(),  doctor_command()};
  }
}

}  // namespace clinicface::cli
