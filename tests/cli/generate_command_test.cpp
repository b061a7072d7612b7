#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/csv.h"
#include "clinicface/core/files.h"
#include "clinicface/intake/register.h"
#include "clinicface/intake/review_files.h"
#include "clinicface/vision/image.h"
#include "run_command.h"
#include "support/files.h"

using namespace clinicface;
using namespace clinicface::test;

TEST_CASE("a generated clinic is written as `prepare` reads it, and only once", "[generate]") {
  const ScratchFolder folder;
  const std::vector<std::string> command{"generate", folder / "clinic", "--patients", "150", "--photos",
                                         "600",      "--size",          "64x80"};
  const Json summary = run_for_json(command);
  const Register visits = read_register(std::array{folder / "clinic/visits.csv"}, {.groups = {"site"}}, "");
  const CsvTable truth = read_csv(folder / "clinic/truth.csv");
  REQUIRE(visits.rows.size() == 600);
  std::size_t cut_off = 0;
  for (std::size_t i = 0; i < visits.rows.size(); ++i) {
    const RegisterRow& row = visits.rows[i];
    REQUIRE((!row.fault && row.sample.date && !row.name.empty()));
    const bool is_cut_off = truth.rows[i][truth.column("defect")] == "cut_off";
    REQUIRE(decode_image(row.file.read()).has_value() != is_cut_off);
    cut_off += is_cut_off;
  }
  CHECK(cut_off > 0);
  CHECK(summary["twin_pairs"] > 0);
  CHECK(read_links(folder / "clinic/links.csv").size() ==
        summary["twin_pairs"].get<std::size_t>() + summary["second_ids"].get<std::size_t>());
  CHECK(run_for_json(command)["up_to_date"] == true);

  run_for_json({"generate", folder / "clinic", "--patients", "2", "--photos", "2"});
  CHECK_FALSE(fs::exists(folder / "clinic/photos/000/000002.jpg"));
}

TEST_CASE("generate leaves a folder of other files alone", "[generate]") {
  const ScratchFolder folder;
  const fs::path photo = folder.write("photos/real.jpg", "precious");
  const CommandResult result = run_command({"generate", folder.path(), "--patients", "2"});
  CHECK(result.code == 2);
  CHECK_THAT(result.errors, Catch::Matchers::ContainsSubstring("holds other files"));
  CHECK(read_file(photo) == "precious");
}

TEST_CASE("generate --crops makes a workspace that is ready, and never replaces another", "[generate]") {
  const ScratchFolder folder;
  const std::vector<std::string> command{"generate", folder / "work", "--crops", "--patients",
                                         "30",       "--photos",      "150"};
  const Json summary = run_for_json(command);
  const Json embedded =
      run_for_json({"embed", "-w", folder / "work", "--model", "eigenfaces", "-o", folder / "e.csv"});
  CHECK(embedded["photos"] == 150 - summary["bad_photos"].get<int>());
  CHECK(run_for_json(command)["up_to_date"] == true);

  const std::string table = read_file(folder / "work/photos.csv");
  const CommandResult other = run_command({"generate", folder / "work", "--crops", "--patients", "31"});
  CHECK(other.code == 2);
  CHECK_THAT(other.errors, Catch::Matchers::ContainsSubstring("holds other photos"));
  CHECK(read_file(folder / "work/photos.csv") == table);
}
