#include "crop_export.h"

namespace clinicface::test {
namespace {

/// Ten children, of whom kid-001 came back as kid-002 and is the twin of kid-003.
struct LinkedClinic : CropExport {
  LinkedClinic() {
    add_patients(0, 10);
    rows.push_back(photo(1, 1) + ",kid-004,2025-04-01");
    prepare(flags);
    split();
  }

  Json forget(const std::string& patient) const {
    return run_for_json({"forget", patient, "-w", work, "--yes"});
  }

  void check_no_trace(int patient) const {
    CHECK(files_with(id(patient)).empty());
    for (const int visit : {1, 2}) {
      CHECK(files_with(bytes_of(crop(patient, visit)).substr(0, 100)).empty());
      CHECK(files_with(encode_png(view_of(crop(patient, visit)))).empty());
    }
  }

  std::vector<std::string> flags{
      "--links",
      write("links.csv", "patient_a,patient_b,relation\nkid-001,kid-002,same\nkid-001,kid-003,twins"),
      "--corrections",
      write("fix.csv", "photo,action\nkid-002_1.png,keep"),
      "--save-crops",
      *this / "work/pngs"};
};

TEST_CASE("forget changes nothing without --yes, and refuses an id that it has not seen") {
  const LinkedClinic clinic;
  const Json preview = run_for_json({"forget", "kid-002", "-w", clinic.work});
  CHECK((preview["removed"] == false && preview["ids"] == Json{"kid-001", "kid-002"}));
  CHECK((preview["rows"] == 5 && preview["crops"] == 4 && preview["saved_crops"] == 4));
  CHECK(clinic.dataset().crops.size() == 21);
  CHECK(run_command({"forget", "kid-2", "-w", clinic.work, "--yes"}).code == 2);
}

TEST_CASE("after forget and a re-import, no id or crop of the child is in the workspace") {
  const LinkedClinic clinic;
  clinic.write("work/cache/features.bin", bytes_of(CropExport::crop(1, 1)));
  clinic.write("work/mine/e.csv", "photo,patient,date,split,e0\nx,kid-001,,test,1\n");
  const Json receipt = clinic.forget("kid-002");
  CHECK(
      (receipt["removed"] == true && receipt["cache_files"] == 2 && receipt["embedding_files"].size() == 1));
  for (const int patient : {1, 2}) clinic.check_no_trace(patient);
  CHECK(clinic.dataset().crops.size() == 16);

  const Json again = clinic.prepare(clinic.flags);
  CHECK((again["rows"] == 21 && again["decoded"] == 0 &&
         again["rejected_by_reason"] == Json{{"withdrawn", 5}}));
  clinic.split();
  for (const int patient : {1, 2}) clinic.check_no_trace(patient);
  CHECK(clinic.dataset().losses.photos == 16);
  CHECK(clinic.forget("kid-001")["rows"] == 0);
}

TEST_CASE("a withdrawn child stays out under a new id that a person links, and an unseen id can be blocked") {
  LinkedClinic clinic;
  clinic.forget("kid-005");
  run_for_json({"forget", "kid-010", "-w", clinic.work, "--yes", "--unseen"});
  clinic.add_patients(10, 11);
  const std::string links = clinic.write("links.csv", "a,b,relation\nkid-005,kid-006,same");
  CHECK(clinic.prepare({"--links", links})["rejected_by_reason"] == Json{{"withdrawn", 6}});
  CHECK(clinic.prepare()["rejected_by_reason"] == Json{{"withdrawn", 6}});
  clinic.split();
  for (const int patient : {5, 6, 10}) clinic.check_no_trace(patient);
}

TEST_CASE("a previous id that names a withdrawn child holds its patient out until a person decides") {
  CropExport clinic;
  clinic.header += ",prev_pid";
  clinic.add_patients(0, 4);
  clinic.prepare({"--save-crops", clinic / "work/pngs"});
  clinic.split();
  run_for_json({"forget", "kid-001", "-w", clinic.work, "--yes"});
  const std::string splits = read_file(clinic / "work/split.csv");
  const std::string right_row = clinic.rows.back();
  clinic.rows.back() += ",kid-001";
  CHECK(clinic.prepare()["rejected_by_reason"] == Json{{"linked_to_withdrawn", 2}, {"withdrawn", 2}});
  CHECK(clinic.files_with("kid-001").empty());
  CHECK(clinic.files_with(bytes_of(CropExport::crop(3, 1))).empty());

  SECTION("the cell was mistyped, and is corrected") {
    clinic.rows.back() = right_row;
    CHECK(clinic.prepare()["kept"] == 6);
    CHECK(clinic.split()["added"] == 0);
    CHECK(read_file(clinic / "work/split.csv") == splits);
    CHECK(clinic.files_with(encode_png(view_of(CropExport::crop(3, 1)))).size() == 1);
  }
  SECTION("its row leaves the export, which decides nothing") {
    clinic.rows.pop_back();
    CHECK(clinic.prepare()["kept"] == 4);
    const std::string links = clinic.write("links.csv", "a,b,relation\nkid-001,kid-003,different");
    CHECK(clinic.prepare({"--links", links})["kept"] == 5);
    CHECK(clinic.prepare()["kept"] == 5);
  }
  SECTION("it is the same child") {
    run_for_json({"forget", "kid-003", "-w", clinic.work, "--yes"});
    CHECK(clinic.prepare()["rejected_by_reason"] == Json{{"withdrawn", 4}});
    CHECK(clinic.files_with("kid-003").empty());
  }
}

TEST_CASE("forget follows a link whose row has left the export, and not one that was corrected") {
  CropExport clinic;
  clinic.header += ",prev_pid";
  clinic.add_patients(0, 4);
  const std::vector<std::string> plain = clinic.rows;
  clinic.rows[2] += ",kid-000";
  clinic.rows[4] += ",kid-000";
  clinic.rows[6] += ",kid-000";
  clinic.prepare();
  // Of those rows kid-001's leaves, kid-002's loses its previous id, and kid-003's gets another id.
  clinic.rows = plain;
  clinic.rows[6] = CropExport::photo(3, 1) + ",kid-009,2025-03-01";
  clinic.rows.erase(clinic.rows.begin() + 2);
  clinic.prepare();
  clinic.prepare();
  CHECK(run_for_json({"forget", "kid-000", "-w", clinic.work, "--yes"})["ids"] == Json{"kid-000", "kid-001"});
  CHECK(clinic.prepare()["kept"] == 4);
  CHECK(clinic.files_with("kid-001").empty());
}

TEST_CASE("a child who was confirmed to be another is not withdrawn through a mistaken previous id") {
  CropExport clinic;
  clinic.header += ",prev_pid";
  clinic.add_patients(0, 3);
  clinic.rows.back() += ",kid-001";
  clinic.prepare({"--links", clinic.write("links.csv", "a,b,relation\nkid-001,kid-002,different")});
  run_for_json({"forget", "kid-001", "-w", clinic.work, "--yes"});
  CHECK(clinic.prepare()["kept"] == 4);
  CHECK(clinic.files_with("kid-001").empty());
}

TEST_CASE("saved crops last beside the packs, and go with the child after an id was corrected") {
  CropExport clinic;
  clinic.add_patients(0, 2);
  clinic.prepare({"--save-crops", clinic / "work/crops"});
  const std::string png = encode_png(view_of(CropExport::crop(1, 2)));
  clinic.rows.back() = CropExport::photo(1, 2) + ",kid-009";
  clinic.prepare();
  CHECK(clinic.files_with(png).size() == 1);
  run_for_json({"forget", "kid-009", "-w", clinic.work, "--yes"});
  CHECK(clinic.files_with(png).empty());
}

}  // namespace
}  // namespace clinicface::test
