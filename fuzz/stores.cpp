// The product's own files. Where a checksum guards one, it is made right, so that the reader behind it runs.
#include "clinicface/core/settings.h"
#include "clinicface/dataset/crop_store.h"
#include "clinicface/dataset/split_plan.h"
#include "clinicface/dataset/withdrawals.h"
#include "clinicface/gallery/key.h"
#include "clinicface/network/safetensors.h"
#include "clinicface/release/manifest.h"
#include "clinicface/training/options.h"
#include "clinicface/training/state.h"
#include "gallery/encoding.h"
#include "harness.h"
#include "support/formats.h"

namespace clinicface::fuzz {
namespace {

fs::path given(std::string_view bytes) { return scratch().write("given", bytes); }

/// Once a value has been written, reading and writing it again must change nothing.
template <typename Read, typename Write>
Parser stable(std::string name, const std::string& seed, Read read, Write write) {
  return {std::move(name), {seed}, [=](std::string_view bytes) {
            const std::string written = write(read(bytes));
            expect(read_back([&] { return write(read(written)); }) == written,
                   "a record reads back as written");
          }};
}

template <typename Record>
Parser gallery_record(std::string name, const Record& seed) {
  return stable(std::move(name), gallery::encode(seed), gallery::decode<Record>, gallery::encode<Record>);
}

void read_pack(std::string_view bytes) {
  scratch().write("crops/given.crops", bytes);
  const CropStore store(scratch() / "crops");
  expect(store.size() * crop_bytes <= bytes.size(), "every crop lies in its pack");
  if (const CropStore::Entry* entry = store.find("key"))
    expect(bytes.find(bytes_of(entry->crop).substr(0, 16)) != std::string_view::npos,
           "a crop comes from its pack");
}

void read_checkpoint(std::string_view history) {
  // Metadata is UTF-8, or the file would not have been read this far.
  const std::string text = Json::parse(json_text(history));
  write_safetensors(scratch() / "run/checkpoint.safetensors", {{"adam/w", {{1}, {2}}}},
                    {{"format", "1"}, {"history", text}});
  history_csv(load_checkpoint(scratch() / "run").value().history);
}

Manifest manifest_in(std::string_view text) {
  return read_manifest(scratch().write(fs::path("bundle") / bundle_file::manifest, text).parent_path());
}

void read_resealed_manifest(std::string_view text) {
  Json json = parse_json(text, "the text");
  if (!json.is_object()) return;
  json.erase("checksum");
  json["checksum"] = sha256(json_text(json));
  manifest_in(json_text(json));
}

std::string manifest_seed() {
  Manifest manifest = new_manifest();
  manifest.verification.threshold = 0.5;
  scratch().write("bundle/model.onnx", "model");
  write_manifest(scratch() / "bundle", manifest);
  return read_file(scratch() / "bundle" / bundle_file::manifest);
}

const Json& usual_settings() {
  static const Json settings = Recipe();
  return settings;
}

void change_settings(const Json& changes) {
  Json settings = usual_settings();
  apply_settings(settings, changes, "the text", [](const Json& tree) { return Json(tree.get<Recipe>()); });
  max_seconds(resolved(settings.get<Recipe>()));
}

}  // namespace

std::vector<Parser> make_parsers() {
  const PhotoRecord row{{"=a.jpg", "007", make_date(2025, 3, 4), {}, {"North, far"}, "", "print", -0.5},
                        "",
                        Split::test,
                        "c.png",
                        {"-1.5"},
                        "key"};
  const GalleryPhoto photo{
      .source = "a.jpg", .date = make_date(2025, 3, 4), .score = 0.5F, .embedding = {1, 0}};
  const RunHistory history{.phases = {{.epochs = {{.train_loss = 0.5}}}}};
  return {{"crop pack", {"clinicface-crops 1 0 0\n"}, read_pack},
          {"crop index",
           {"key,1,\"[null,{}]\"\n"},
           [](std::string_view index) { read_pack(test::crop_pack(index, 1)); }},
          stable(
              "photo table", photo_table_csv({{"site"}, {"yaw"}, {row, withdrawn_record()}}),
              [](std::string_view text) { return read_photo_table(given(text)); }, photo_table_csv),
          stable(
              "splits", splits_csv({{"-1", Split::train}, {"a,b", Split::test}}),
              [](std::string_view text) { return read_splits(given(text)); }, splits_csv),
          {"withdrawals",
           {R"({"format": 1, "salt": "ab", "digests": ["cd"]})"},
           [](std::string_view text) { Withdrawals(given(text)).has_id("7"); }},
          gallery_record("gallery header",
                         gallery::Header{.model = "{}", .model_parts = {{1}}, .withdrawn = {"a"}}),
          gallery_record("gallery patient", GalleryPatient{{"7", "Amina", {{"site", "North"}}}, {{1, 0}, 1}}),
          gallery_record("gallery photos", std::vector{photo, photo}),
          {"gallery key",
           {"clinicface-gallery-key-1:" + std::string(64, 'a')},
           [](std::string_view text) { read_gallery_key(given(text)); }},
          {"checkpoint", {Json(history).dump()}, read_checkpoint},
          {"manifest", {manifest_seed()}, read_resealed_manifest},
          {"config",
           {"// A comment\n{\"max_epochs\": 3}", R"({"head": {"learning_rate": 0.5}, "top.max_epochs": 2})"},
           [](std::string_view text) { change_settings(parse_json(text, "the text")); }},
          {"--set", {"max_epochs=3", "max_time = 90m", "loss.kind=arcface"}, [](std::string_view text) {
             change_settings(parse_assignment(text, usual_settings()));
           }}};
}

}  // namespace clinicface::fuzz
