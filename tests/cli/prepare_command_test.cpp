#include <algorithm>

#include "clinicface/dataset/split_plan.h"
#include "clinicface/synthetic/photos.h"
#include "crop_export.h"

namespace clinicface::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("next quarter's export decodes only the new photos and moves nobody") {
  CropExport clinic;
  clinic.add_patients(0, 30);
  CHECK(clinic.prepare()["decoded"] == 60);
  clinic.split();
  const Splits before = read_splits(clinic / "work/split.csv");
  CHECK(clinic.prepare()["up_to_date"] == true);
  CHECK(clinic.split()["up_to_date"] == true);

  clinic.add_patients(30, 39);
  Random(0, "rows").shuffle(clinic.rows);
  CHECK(clinic.prepare()["decoded"] == 18);
  CHECK_THROWS_WITH(clinic.dataset(), ContainsSubstring("clinicface split"));
  CHECK(run_for_json({"split", "-w", clinic.work, "--seed", "5"})["added"] == 9);
  CHECK(std::ranges::includes(read_splits(clinic / "work/split.csv"), before));

  const Dataset dataset = clinic.dataset();
  REQUIRE(dataset.crops.size() == 78);
  for (int row = 0; row < 78; ++row) {
    REQUIRE(dataset.samples.rows[row].photo == CropExport::photo(row / 2, row % 2 + 1));
    REQUIRE(std::ranges::equal(dataset.crops[row], CropExport::crop(row / 2, row % 2 + 1)));
  }
  CHECK(clinic.files_with("Amina").empty());
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(clinic.work)) {
    CHECK((entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none);
  }
}

TEST_CASE("a replaced photo or a changed setting is decoded again, and a moved photo is not") {
  CropExport clinic;
  clinic.add_patients(0, 3);
  clinic.prepare();
  clinic.write(CropExport::photo(0, 1), encode_png(view_of(CropExport::crop(9, 9))));
  CHECK(clinic.prepare()["decoded"] == 1);
  CHECK(clinic.files_with(bytes_of(CropExport::crop(0, 1))).empty());
  CHECK(clinic.prepare({"--faces", "largest"})["decoded"] == 6);
  fs::rename(clinic / "media", clinic / "elsewhere");
  CHECK(clinic.prepare({"--faces", "largest", "--media", clinic / "elsewhere"})["decoded"] == 0);
}

TEST_CASE("an export without its photos leaves the workspace as it was, and an edit is noticed") {
  CropExport clinic;
  clinic.add_patients(0, 3);
  clinic.prepare();
  clinic.split();
  fs::remove_all(clinic / "media");
  const CommandResult result = run_command(clinic.prepare_command());
  CHECK(result.code == 2);
  CHECK_THAT(result.errors, ContainsSubstring("--media"));
  CHECK(clinic.dataset().crops.size() == 6);
  clinic.write("work/photos.csv", read_file(clinic / "work/photos.csv") + "\n");
  CHECK_THROWS_WITH(clinic.dataset(), ContainsSubstring("clinicface prepare"));
}

TEST_CASE("rejections are counted by reason and group, and shown on a private page") {
  CropExport clinic;
  clinic.header = "photo,patient,date,site";
  clinic.add_patients(0, 2);
  clinic.write("media/empty.png", "");
  clinic.rows.insert(clinic.rows.end(), {"media/empty.png,<b>,,South", "gone.png,kid-000,,South",
                                         CropExport::photo(1, 1) + ",kid-001,2025-04-01,Amina"});
  const Json summary = clinic.prepare({"--group", "site"});
  CHECK((summary["rows"] == 7 && summary["kept"] == 4 && summary["rejected"] == 3));
  CHECK(summary["rejected_by_reason"] == Json{{"duplicate", 1}, {"empty_file", 1}, {"file_missing", 1}});
  CHECK(summary["rejected_by_group"]["site"]["South"] == Json{{"photos", 2}, {"rejected", 2}});
  CHECK((summary["patients"] == 3 && summary["patients_without_photo"] == 1));
  CHECK_THAT(read_file(clinic / "work/private/photos.html"),
             ContainsSubstring("&lt;b&gt;") && ContainsSubstring("data:image/jpeg"));
  CHECK_THAT(clinic.prepare()["warnings"].dump(), ContainsSubstring("repeat --group"));
}

TEST_CASE("links, a previous id and a shared photo keep children together") {
  CropExport clinic;
  clinic.header += ",prev_pid";
  clinic.add_patients(0, 30);
  clinic.prepare();
  clinic.split();
  std::map<Split, std::vector<std::string>> ids;
  for (const auto& [id, split] : read_splits(clinic / "work/split.csv")) ids[split].push_back(id);
  const std::vector<std::string>& tested = ids[Split::test];
  const std::vector<std::string>& trained = ids[Split::train];
  clinic.rows.push_back(std::format(",{},,,{}", tested[0], trained[0]));
  clinic.rows.push_back(std::format("media/{}_1.png,{}", tested[1], trained[1]));
  const fs::path links = clinic.write(
      "links.csv", std::format("patient_a,patient_b,relation\n{},{},twins", tested[2], trained[2]));
  CHECK(clinic.prepare({"--links", links})["shared_photos"] == 1);
  CHECK(clinic.prepare()["links"] == 2);
  CHECK(clinic.split()["moved"] == 3);

  const Dataset dataset = clinic.dataset();
  const auto sample = [&dataset](const std::string& id) {
    return *std::ranges::find(dataset.samples.rows, std::format("media/{}_2.png", id), &Sample::photo);
  };
  for (const std::string& id : tested) CHECK(sample(id).split == Split::train);
  CHECK(sample(tested[0]).patient == sample(trained[0]).patient);
  CHECK(dataset.other_ids.size() == 1);
  CHECK(sample(tested[2]).patient != sample(trained[2]).patient);
  CHECK((!sample(tested[2]).twin_set.empty() && sample(tested[2]).twin_set == sample(trained[2]).twin_set));
}

TEST_CASE("a photo that was compressed again under a second id is found, and twins' photos are not") {
  const ScratchFolder folder;
  const Clinic clinic = plan_clinic({.patients = 20, .photos = 80, .bad_photo_share = 0, .twin_share = 0.5});
  for (std::size_t i = 0; i < clinic.photos.size(); ++i) {
    const Crop crop = draw_crop(clinic, i);
    folder.write(std::format("photos/kid-{}/{}.jpg", clinic.photos[i].child, i),
                 encode_jpeg(view_of(crop), 95));
    if (i == 7) folder.write("photos/second-id/forwarded.jpg", encode_jpeg(view_of(crop), 30));
  }
  const std::vector<std::string> command{"prepare", folder / "photos", "-w", folder / "work", "--cropped"};
  CHECK(run_for_json(command)["shared_photos"] == 1);
  CHECK(run_for_json(command)["up_to_date"] == true);
  CHECK_THAT(read_file(folder / "work/state/links.csv"),
             ContainsSubstring(std::format("kid-{},second-id,shared_photo", clinic.photos[7].child)));
}

TEST_CASE("corrections last across runs, and one and eight workers agree") {
  const ScratchFolder folder;
  const Clinic clinic = plan_clinic({.patients = 8, .photos = 40, .bad_photo_share = 0.5});
  const auto first_with = [&clinic](Defect defect) {
    return std::ranges::find(clinic.photos, defect, &ClinicPhoto::defect) - clinic.photos.begin();
  };
  folder.write("photos/a/two.jpg", encode_jpeg(draw_photo(clinic, first_with(Defect::two_faces)).view()));
  for (int quality = 80; quality < 88; ++quality) {
    folder.write(std::format("photos/b/{}.jpg", quality),
                 encode_jpeg(draw_photo(clinic, first_with(Defect::none)).view(), quality));
  }
  const auto prepare = [&folder](const char* work, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"prepare", folder / "photos", "-w", folder / work, "--detector", "hog"});
    return run_for_json(flags);
  };
  CHECK(prepare("one", {"--threads", "1"})["rejected_by_reason"] == Json{{"several_faces", 1}});
  prepare("eight", {"--threads", "8", "--save-crops", folder / "crops"});
  prepare("one", {"--save-crops", folder / "crops"});
  CHECK(read_file(folder / "one/photos.csv") == read_file(folder / "eight/photos.csv"));

  const Json corrected = prepare(
      "one", {"--corrections", folder.write("fix.csv", "photo,action,face\ntwo.jpg,keep,1\nb/80.jpg,drop,")});
  CHECK((corrected["decoded"] == 1 && corrected["rejected_by_reason"] == Json{{"dropped_by_correction", 1}}));
  CHECK(prepare("one", {})["up_to_date"] == true);
  const Json strict = prepare("one", {"--set", "prepare.min_eye_distance_pixels=500"});
  CHECK(
      (strict["decoded"] == 0 && strict["kept"] == 1 && strict["rejected_by_reason"]["face_too_small"] == 7));
}

TEST_CASE("the app's landmarks need no detector, and its confidence is held to the limit") {
  const ScratchFolder folder;
  const DrawnPhoto photo = draw_photo(plan_clinic({.patients = 2, .bad_photo_share = 0}), 0);
  folder.write("a.png", encode_png(photo.view()));
  std::string points;
  for (const int i : {1, 0, 2, 3, 4})
    points += std::format(",{},{}", photo.landmarks[i].x, photo.landmarks[i].y);
  const fs::path table =
      folder.write("app.csv", std::format("photo,pid,confidence,left_eye_x,left_eye_y,right_eye_x,right_eye_"
                                          "y,nose_x,nose_y,left_mouth_x,left_mouth_y,"
                                          "right_mouth_x,right_mouth_y\na.png,1,{0}\na.png,2,0.5{0}\n",
                                          points));
  const Json summary = run_for_json({"prepare", table, "-w", folder / "work"});
  CHECK((summary["app_landmarks"] == 1 && summary["rejected_by_reason"] == Json{{"low_confidence", 1}}));
  run_for_json({"split", "-w", folder / "work"});
  Crop expected;
  warp_to_crop(photo.view(), *fit_crop_from_photo(photo.landmarks), expected);
  CHECK(std::ranges::equal(load_dataset(Workspace::open(folder / "work")).crops.at(0), expected));
}

TEST_CASE("a correction follows its photo when the media folder is given another way") {
  CropExport clinic;
  clinic.add_patients(0, 2);
  clinic.prepare({"--corrections", clinic.write("fix.csv", "photo,action\nkid-001_1.png,drop")});
  CHECK(clinic.prepare({"--media", clinic / "media"})["rejected_by_reason"] ==
        Json{{"dropped_by_correction", 1}});
}

}  // namespace
}  // namespace clinicface::test
