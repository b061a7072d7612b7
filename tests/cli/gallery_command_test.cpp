#include <algorithm>

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/csv.h"
#include "clinicface/evaluation/last_visit.h"
#include "clinicface/intake/review_files.h"
#include "clinicface/network/architectures.h"
#include "clinicface/release/manifest.h"
#include "clinicface/release/onnx_model.h"
#include "clinicface/release/onnx_writer.h"
#include "clinicface/synthetic/photos.h"
#include "clinicface/vision/image.h"
#include "run_command.h"
#include "support/files.h"

using namespace clinicface;
using namespace clinicface::test;
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;

namespace {

using Words = std::vector<std::string>;

/// A bundle whose model is a random projection: like pictures score near 1, and a negative near -1.
fs::path write_bundle(const fs::path& folder, std::uint64_t seed) {
  Network network{{{"image", op::Input{}, {}, {crop_side, crop_side, 3}}}, {}};
  add_node(network.graph, "scale", op::ScalePixels{}, {0});
  add_node(network.graph, "patches", op::Conv{.channels = 4, .kernel = {16, 16}, .stride = 16}, {1});
  add_node(network.graph, "whole", op::Conv{.channels = embedding_width, .kernel = {10, 10}}, {2});
  add_node(network.graph, "flat", op::GlobalAverage{}, {3});
  add_node(network.graph, "unit", op::Normalize{}, {4});
  initialise_missing_weights(network, seed);
  write_file(folder / bundle_file::float32, write_onnx(network));
  Manifest manifest = new_manifest();
  manifest.fingerprint = std::format("model-{}", seed);
  manifest.alignment.detector = "hog";
  manifest.templates = {TemplateRule::ewma, 0.4};
  manifest.verification.threshold = 0.5;
  manifest.search.threshold = 0.99;
  manifest.lag_limit_days = 150;
  write_manifest(folder, manifest);
  return folder;
}

struct Desk {
  Desk() { json({"init", "--release", bundle}); }

  Words line(Words words) const {
    if (words[0] == "enrol" || words[0] == "verify" || words[0] == "identify")
      words.emplace_back("--cropped");
    words.insert(words.begin(), "gallery");
    words.insert(words.end(), {"-g", gallery, "--key-file", key, "--threads", "1"});
    return words;
  }
  Json json(const Words& words, int code = 0) const { return run_for_json(line(words), code); }
  std::string error(const Words& words) const {
    const CommandResult result = run_command(line(words));
    CHECK(result.code == 2);
    return result.errors;
  }
  std::string save(const std::string& name, CropView crop) const {
    return folder.write(name, encode_png(view_of(crop)));
  }

  /// One face, changed a little for each `variant`, or its negative.
  std::string photo(int variant, bool negative = false) const {
    Crop crop = draw_crop(plan_clinic({.patients = 1}), 0);
    std::fill_n(crop.begin(), 100 * variant, 0);
    if (negative) std::ranges::transform(crop, crop.begin(), [](std::uint8_t value) { return 255 - value; });
    return save(std::format("{}/{}.png", negative ? "negatives" : "photos", variant), crop);
  }

  ScratchFolder folder;
  std::string bundle = write_bundle(folder / "release", 1);
  std::string gallery = folder / "clinic.gallery";
  std::string key = folder / "clinic.key";
};

}  // namespace

TEST_CASE("identify gives the evaluator's scores and top-3", "[gallery]") {
  const Desk desk;
  Dataset dataset = draw_dataset(plan_clinic({.patients = 12, .photos = 48}));
  for (Sample& sample : dataset.samples.rows) sample.split = Split::test;
  const EmbeddingTable table{
      dataset.samples, OnnxModel(read_file(fs::path(desk.bundle) / "model.onnx"), 1).run(dataset.crops)};
  const Cohort cohort = make_cohort(table, Split::test);
  CsvWriter earlier;
  earlier.text("photo").text("patient").text("date").end_row();
  std::vector<std::size_t> probe_rows;
  for (const Patient& patient : cohort.patients) {
    for (const auto& visit : patient.enrolled_visits()) {
      for (const std::size_t row : visit) {
        earlier.text(desk.save(std::format("{}.png", row), dataset.crops[row])
                         .substr(desk.folder.path().native().size() + 1));
        earlier.text(cohort.sample(row).patient).text(iso_date(cohort.sample(row).date)).end_row();
      }
    }
    if (!patient.returns()) continue;
    probe_rows.push_back(patient.last_photo());
    desk.save(std::format("probes/{}.png", probe_rows.size()), dataset.crops[patient.last_photo()]);
  }
  CHECK(desk.json(
            {"enrol", desk.folder.write("earlier.csv", earlier.str()), "--hold-below", "0.99"})["held"] > 0);
  desk.json({"confirm", "--all"});

  const Json results = desk.json({"identify", desk.folder / "probes", "--candidates", "12"})["results"];
  const LastVisit expected = run_last_visit(cohort, {TemplateRule::ewma, 0.4}, 0.5, 1);
  REQUIRE(results.size() == expected.probes.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Json& own = results[i]["candidates"].at(expected.probes[i].rivals);
    CHECK(own["patient"] == cohort.sample(probe_rows[i]).patient);
    CHECK(own["score"].get<double>() == Approx(expected.probes[i].own_score).margin(1e-6));
  }
}

TEST_CASE("a visit is enrolled once, verified, held when far, and undone", "[gallery]") {
  const Desk desk;
  const Words first{"enrol",  desk.photo(0), "--patient", "007",
                    "--date", "2025-01-06",  "--name",    "Amina Bello"};
  CHECK(desk.json(first)["new_patients"] == 1);
  const std::string before = read_file(desk.gallery);
  CHECK(desk.json(first)["unchanged"] == 1);
  CHECK((read_file(desk.gallery) == before));
  CHECK(desk.json({"verify", "007", desk.photo(0)})["score"].get<double>() == Approx(1));
  CHECK(desk.json({"verify", "007", desk.photo(0, true)}, 3)["match"] == false);
  CHECK_THAT(desk.error({"verify", "7", desk.photo(0)}), ContainsSubstring("no patient with the id"));

  CHECK(desk.json({"enrol", desk.photo(0, true), "--patient", "007"})["held"] == 1);
  CHECK(desk.json({"review"})["patients"][0]["photo_list"][0]["number"] == 2);
  desk.json({"undo", "007", "--photo", "2"});
  CHECK(desk.json({"review"})["patients"].empty());

  CHECK(desk.json({"enrol", desk.photo(1), desk.photo(2), "--patient", "007", "--date",
                   "2025-01-06"})["added"] == 2);
  CHECK(desk.json({"undo", "007"})["removed"].size() == 2);
  CHECK(desk.json({"find", "belo", "aminah"})["patients"][0]["photos"] == 1);
  desk.json({"find", "Yusuf"}, 3);
  CHECK_THAT(desk.error({"enrol", desk.photo(1), "--patient", "007", "--date", "2205-01-06"}),
             ContainsSubstring("today is"));
}

TEST_CASE("an id is one patient whether its accent is composed or not", "[gallery]") {
  const Desk desk;
  desk.json({"enrol", desk.photo(0), "--patient", "Andre\u0301"});
  for (const char* id : {"Andr\u00E9", "Andre\u0301"})
    CHECK(desk.json({"verify", id, desk.photo(0)})["match"] == true);
}

TEST_CASE("an undone photo stays out when its table is enrolled again", "[gallery]") {
  const Desk desk;
  desk.photo(0);
  const std::string twin = desk.photo(1);
  const Words table{"enrol",
                    desk.folder.write("visits.csv", "photo,patient\nphotos/0.png,a\nphotos/1.png,a\n")};
  CHECK(desk.json(table)["added"] == 2);
  desk.json({"undo", "a"});
  CHECK(desk.json(table)["rejected"][0]["reason"] == "undone");
  CHECK(desk.json({"check"})["photos"] == 1);
  CHECK(desk.json({"enrol", twin, "--patient", "a"})["added"] == 1);
}

TEST_CASE("forget takes held copies of the child's photos, and names who has a confirmed one", "[gallery]") {
  const Desk desk;
  desk.json({"enrol", desk.photo(0), "--patient", "a"});
  desk.json({"enrol", desk.photo(0), desk.photo(1), "--patient", "held"});
  desk.json({"enrol", desk.photo(0), "--patient", "confirmed", "--confirmed"});
  CHECK(desk.json({"forget", "a"})["held_copies"] == 1);
  CHECK(desk.json({"check"})["held_photos"] == 1);
  CHECK(desk.json({"forget", "a", "--yes"})["sharing_patients"] == Json::array({"confirmed"}));
  const Json status = desk.json({"check"});
  CHECK(status["held_photos"] == 0);
  CHECK(status["photos"] == 2);
}

TEST_CASE("identify flags a stale template, says when nobody passes, and keeps text as text", "[gallery]") {
  const Desk desk;
  desk.json({"enrol", desk.photo(0), "--patient", "a", "--date", "2025-01-01", "--name", "<b>Amina</b>"});
  const auto identify_on = [&](const std::string& date) {
    return desk.json({"identify", desk.photo(1), "--date", date, "--html", desk.folder / "who.html"});
  };
  CHECK(identify_on("2025-05-31")["candidates"][0]["stale"] == false);
  CHECK(identify_on("2025-06-01")["candidates"][0]["stale"] == true);
  CHECK_THAT(read_file(desk.folder / "who.html"),
             ContainsSubstring("&lt;b&gt;Amina") && ContainsSubstring("STALE: 151 days"));
  CHECK_THAT(run_command(desk.line({"identify", desk.photo(0, true)})).out,
             ContainsSubstring("nobody passes"));

  const std::string broken = desk.folder.write("photos/broken.jpg", "not a photo");
  CHECK(desk.json({"identify", desk.folder / "photos"})["results"][2]["rejected"] == "not_a_photo");
  CHECK_THAT(desk.error({"identify", broken}), ContainsSubstring("broken.jpg"));
}

TEST_CASE("no output replaces a gallery, a key or a person's decisions", "[gallery]") {
  const Desk desk;
  desk.json({"enrol", desk.photo(0), "--patient", "=a"});
  desk.json({"enrol", desk.photo(1), "--patient", "b"});
  CHECK_THAT(desk.error({"export", "-o", desk.key}), ContainsSubstring("not replaced"));
  CHECK_THAT(desk.error({"review", "--html", desk.gallery}), ContainsSubstring("not replaced"));
  CHECK_THAT(desk.error({"init", "--release", desk.bundle}), ContainsSubstring("exists"));

  const fs::path links = desk.folder / GENERATE("links.csv", "links.CSV", "links.txt");
  CHECK(desk.json({"duplicates", "-o", links})["pairs"].size() == 1);
  CHECK(read_links(links).empty());
  std::string text = read_file(links);
  write_file(links, text.insert(text.find(",b,") + 3, "twins"));
  CHECK_THAT(desk.error({"duplicates", "-o", links}), ContainsSubstring("decisions"));
  CHECK(desk.json({"duplicates", "--links", links, "-o", desk.folder / "next.csv"})["pairs"].empty());
  CHECK(read_links(desk.folder / "next.csv") == std::vector{Link{"=a", "b", Relation::twins}});
}

TEST_CASE("a forgotten patient stays out until the family agrees again", "[gallery]") {
  const Desk desk;
  Words enrol{"enrol", desk.photo(0), "--patient", "a"};
  desk.json(enrol);
  CHECK(desk.json({"forget", "a"})["photos"] == 1);
  CHECK(desk.json({"check"})["patients"] == 1);
  desk.json({"forget", "a", "--yes"});
  desk.json({"forget", "a", "--yes"});
  CHECK_THAT(desk.error(enrol), ContainsSubstring("withdrew"));
  CHECK(desk.json({"check"})["patients"] == 0);
  enrol.emplace_back("--consented-again");
  CHECK(desk.json(enrol)["added"] == 1);
  Words actions;
  const Json audit = desk.json({"audit"});
  for (const Json& entry : audit["entries"]) actions.push_back(entry["action"]);
  CHECK(actions == Words{"init", "enrol", "forget", "enrol"});
}

TEST_CASE("a gallery outlives its bundle, refuses another, and migrates to it under a new key", "[gallery]") {
  Desk desk;
  desk.json({"enrol", desk.photo(0), "--patient", "a"});
  write_bundle(desk.bundle, 2);
  desk.json({"verify", "a", desk.photo(1)});
  CHECK_THAT(desk.error({"verify", "a", desk.photo(1), "--release", desk.bundle}),
             ContainsSubstring("model-2"));

  const Words rekey{"rekey", "--new-key-file", desk.folder / "new.key"};
  desk.json(rekey);
  desk.json(rekey);
  CHECK_THAT(desk.error({"check"}), ContainsSubstring("does not open"));
  desk.key = rekey.back();

  const std::string old_gallery = desk.gallery;
  desk.json({"migrate", "--release", desk.bundle, "-o", desk.folder / "new.gallery"});
  CHECK_THAT(desk.error({"enrol", desk.photo(1), "--patient", "a"}), ContainsSubstring("new.gallery"));
  desk.json({"reopen"});
  CHECK(desk.json({"enrol", desk.photo(1), "--patient", "a"})["added"] == 1);

  desk.gallery = desk.folder / "new.gallery";
  CHECK(desk.json({"verify", "a", desk.photo(0), "--release", desk.bundle})["score"].get<double>() ==
        Approx(1));
  CHECK(desk.json({"forget", "a"})["other_galleries"] == Json::array({old_gallery}));
  desk.json({"export", "-o", desk.folder / "templates.json"});
  const Json exported = read_json(desk.folder / "templates.json");
  CHECK(exported["model"]["fingerprint"] == "model-2");
  const Crop crop = draw_crop(plan_clinic({.patients = 1}), 0);
  const Embeddings embedding =
      OnnxModel(read_file(fs::path(desk.bundle) / "model.onnx"), 1).run(std::array{CropView(crop)});
  CHECK(score({exported["templates"][0]["values"], 1}, embedding[0]) == Approx(1));
}
