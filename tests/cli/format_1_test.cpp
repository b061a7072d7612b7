#include "format_1.h"

#include <catch2/catch_approx.hpp>

#include "clinicface/core/csv.h"
#include "clinicface/core/text.h"
#include "clinicface/release/manifest.h"

namespace clinicface::test {
namespace {

using Catch::Approx;

void check_same_embeddings(const fs::path& found_file, const fs::path& expected_file) {
  const CsvTable found = read_csv(found_file);
  const CsvTable expected = read_csv(expected_file);
  REQUIRE(found.rows.size() == expected.rows.size());
  for (std::size_t row = 0; row < expected.rows.size(); ++row) {
    for (const char* column : {"photo", "patient", "date", "split", "site", "twin_set"})
      CHECK(found.rows[row][found.column(column)] == expected.rows[row][expected.column(column)]);
    const auto value = [row](const CsvTable& table, std::size_t i) {
      return parse_number<double>(table.rows[row][table.column("e0") + i]).value();
    };
    double largest = 0;
    for (std::size_t i = 0; i < 128; ++i)
      largest = std::max(largest, std::abs(value(found, i) - value(expected, i)));
    CHECK(largest < 1e-3);
  }
}

TEST_CASE_METHOD(Format1, "A workspace of format 1 gives the same embeddings, from its run and its bundle") {
  for (const std::string& model : {std::string("run-1"), (work / "release/model.onnx").string()}) {
    run_for_json(in_work({"embed", "--model", model, "-o", *this / "embeddings.csv"}));
    check_same_embeddings(*this / "embeddings.csv", *this / "expected/embeddings.csv");
  }
}

TEST_CASE_METHOD(Format1, "A workspace of format 1 keeps its splits, decisions, withdrawals and lineage") {
  const std::string splits = read_file(work / "split.csv");
  const Json prepared = run_for_json(prepare());
  CHECK(prepared["rejected_by_reason"] == Json{{"dropped_by_correction", 1}, {"withdrawn", 2}});
  CHECK(prepared["links"] == 1);
  run_for_json(in_work({"split", "--seed", "9"}));
  CHECK(read_file(work / "split.csv") == splits);
  CHECK(run_for_json(in_work({"forget", "kid-0"}))["models"] ==
        read_json(*this / "expected/forget.json")["models"]);
}

TEST_CASE_METHOD(Format1,
                 "A report and a bundle of format 1 are read, and the next export keeps their choices") {
  const Manifest old = read_manifest(work / "release");
  CHECK(read_bundle_file(work / "release", old, bundle_file::float32).size() > 8'000'000);
  run_for_json(in_work({"export", "--skip=int8", "--skip=float16", "--skip=torchscript", "--seed=1"}));
  const Manifest next = read_manifest(work / "release");
  CHECK(next.fingerprint == old.fingerprint);
  CHECK(next.verification.threshold == 0.9);
}

TEST_CASE_METHOD(Format1, "runs lists a run of format 1 beside one that goes on from it") {
  run_for_json(in_work({"train", "--config=compact", "--from=run-1", "--max-time=0s", "--name=next"}));
  const Json runs = run_for_json(in_work({"runs"}))["runs"];
  REQUIRE(runs.size() == 2);
  CHECK((runs[0]["name"] == "run-1" && runs[0]["released"] == true && runs[0]["latest"] == false));
  CHECK((runs[1]["from"] == "run-1" && runs[1]["released"] == false && runs[1]["latest"] == true));
  CHECK((runs[1]["data"] == runs[0]["data"] && runs[0]["summary"]["train_patients"] == 5));
}

TEST_CASE_METHOD(Format1, "A gallery of format 1 is whole, identifies as it did, and moves to a bundle") {
  const Json status = run_for_json(in_gallery({"check"}));
  CHECK((status["patients"] == 3 && status["photos"] == 3));
  const Json found = run_for_json(in_gallery({"identify", *this / "photos/1-b.png", "--cropped"}));
  const Json expected = read_json(*this / "expected/identify.json")["candidates"];
  REQUIRE(found["candidates"].size() == 3);
  CHECK(found["candidates"][0]["patient"] == "kid-1");
  for (std::size_t i = 0; i < 3; ++i) {
    for (const char* key : {"patient", "name", "details", "last_photo"})
      CHECK(found["candidates"][i][key] == expected[i][key]);
    CHECK(found["candidates"][i]["score"].get<double>() ==
          Approx(expected[i]["score"].get<double>()).margin(1e-4));
  }
  CHECK(
      run_command(in_gallery({"enrol", *this / "photos/3-b.png", "--patient", "kid-3", "--cropped"})).code !=
      0);
  CHECK(run_for_json(
            in_gallery({"migrate", "--release", work / "release", "-o", *this / "next"}))["patients"] == 3);
}

TEST_CASE_METHOD(Format1,
                 "An ONNX file is known by its bytes, and is not judged on its run's training patients") {
  std::string table = read_file(*this / "visits.csv");
  for (std::size_t at = 0; (at = table.find(",train,")) != std::string::npos;) table.replace(at, 7, ",test,");
  const auto patients_seen = [this](const fs::path& workspace, const fs::path& model) {
    return run_for_json({"embed", "-w", workspace, "--model", model, "-o", *this / "e.csv", "--threads=1"})
        .at("patients_moved_to_train");
  };
  const fs::path moved = *this / "phone-model.onnx";
  fs::copy(work / "release/model.onnx", moved);
  const fs::path other = *this / "other";
  run_for_json({"prepare", write("other.csv", table), "-w", other, "--cropped"});
  run_for_json({"split", "-w", other});
  CHECK(patients_seen(other, work / "release/model.onnx") == 5);
  const Json unknown = run_for_json({"evaluate", "-w", other, "--model", moved, "--threads=1"});
  CHECK(unknown["notes"].dump().find("training patients are not known") != std::string::npos);

  // The bundle is replaced and then deleted, while both files stay on somebody's desk.
  const fs::path keyed = *this / "keyed.onnx";
  run_for_json(in_work({"export", "--skip=int8", "--skip=float16", "--skip=torchscript", "--template-key",
                        write("template.key", "a key of sixteen bytes or more")}));
  fs::copy(work / "release/model.onnx", keyed);
  fs::remove_all(work / "release");
  write("visits.csv", table);
  run_for_json(prepare());
  run_for_json(in_work({"split"}));
  CHECK(patients_seen(work, moved) == 5);
  CHECK(patients_seen(work, keyed) == 5);
}

}  // namespace
}  // namespace clinicface::test
