// Gives a new workspace the photo table of a generated clinic and no crops, so that `split` can be timed at
// any size.

#include <iostream>

#include "../src/stages/generated_truth.h"
#include "clinicface/core/text.h"

int main(int argc, char** argv) try {
  using namespace clinicface;
  if (argc != 4 || fs::exists(argv[1])) throw InputError("usage: fill_workspace NEW_FOLDER PATIENTS PHOTOS");
  const Clinic clinic = plan_clinic(
      {parse_number<std::size_t>(argv[2]).value_or(0), parse_number<std::size_t>(argv[3]).value_or(0)});
  write_prepared(Workspace::create(argv[1]), perfectly_prepared(clinic));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
