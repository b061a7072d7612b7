#include "clinicface/stages/gallery_upkeep.h"

#include <algorithm>
#include <set>

#include "clinicface/core/parallel.h"
#include "clinicface/core/text.h"
#include "clinicface/gallery/enrolment.h"
#include "clinicface/gallery/migration.h"
#include "clinicface/release/manifest.h"
#include "clinicface/vision/image.h"
#include "gallery_access.h"
#include "gallery_faces.h"

namespace clinicface {
namespace {

constexpr std::string_view templates_beginning = R"({"kind":"clinicface templates",)";

struct LoadedBundle {
  GalleryModel model;
  std::string bytes;
};

LoadedBundle load_bundle(const BundleChoice& choice) {
  const Manifest manifest = read_manifest(choice.folder);
  const std::string file = choice.model_file.empty() ? bundle_file::float32 : choice.model_file;
  if (!file.ends_with(".onnx") || !manifest.files.contains(file)) {
    throw InputError("the bundle {} has no ONNX model named {}. Give one of its files, such as {}.",
                     choice.folder.string(), file, bundle_file::float32);
  }
  return {{.fingerprint = manifest.fingerprint,
           .run = manifest.run,
           .file = file,
           .detector = manifest.alignment.detector,
           .embedding_width = static_cast<std::size_t>(manifest.output.shape.back()),
           .rule = manifest.templates.rule,
           .weight = manifest.templates.weight,
           .verification_threshold = manifest.verification.threshold.value(),
           .search_threshold = manifest.search.threshold,
           .verification_provisional = manifest.verification.provisional,
           .search_provisional = manifest.search.provisional,
           .lag_limit_days = manifest.lag_limit_days},
          read_bundle_file(choice.folder, manifest, file)};
}

GalleryStatus status_of(Gallery gallery, const fs::path& key_file) {
  GalleryStatus status{
      .gallery = gallery.file().string(), .key_file = key_file.string(), .model = gallery.model()};
  gallery.read([&] { status.audit_entries = gallery.audit_trail().size(); });
  status.patients = gallery.patients().size();
  status.successor = gallery.successor();
  for (const GalleryPatient& patient : gallery.patients()) {
    status.photos += patient.face.photos;
    status.held_photos += patient.held_photos;
  }
  return status;
}

void require_distinct(const fs::path& gallery, const fs::path& key_file) {
  if (fs::weakly_canonical(fs::absolute(gallery)) != fs::weakly_canonical(fs::absolute(key_file))) return;
  throw InputError("{} is named as both the gallery and its key. Give them different names.",
                   gallery.string());
}

void require_room_for_a_copy(const fs::path& gallery, const fs::path& beside, std::string_view purpose) {
  require_disk_space(fs::absolute(beside).parent_path(), fs::file_size(gallery), purpose);
}

Embeddings embed_pictures(const OnnxModel& model, std::span<const std::string> pictures, int threads) {
  std::vector<RgbImage> images(pictures.size());
  parallel_for(pictures.size(), threads,
               [&](std::size_t i, int) { images[i] = decode_image(pictures[i]).value(); });
  std::vector<CropView> crops;
  crops.reserve(images.size());
  for (const RgbImage& image : images) {
    if (image.pixels.size() != crop_bytes) throw std::runtime_error("a gallery's picture is not a crop");
    crops.emplace_back(image.pixels);
  }
  return model.embed(crops);
}

std::string template_line(const GalleryPatient& patient) {
  std::string line = Json{{"patient", patient.card.id},
                          {"photos", patient.face.photos},
                          {"last_photo", patient.newest ? Json(iso_date(patient.newest)) : Json()}}
                         .dump();
  line.back() = ',';
  line += R"("values":[)";
  // Json would widen each number to a double and print twice the digits.
  for (const float value : patient.face.values) std::format_to(std::back_inserter(line), "{},", value);
  line.back() = ']';
  return line + '}';
}

/// Looks for the patient's confirmed photos under other ids. Their held ones may show another child.
void forget_copies(Gallery& gallery, GalleryErasure& erasure) {
  std::set<std::uint64_t> crops;
  for (const GalleryPhoto& photo : gallery.photos(gallery.patient(erasure.patient))) {
    if (photo.hold == Hold::none) crops.insert(photo.crop_hash);
  }
  const auto is_copy = [&crops](std::uint64_t hash) { return crops.contains(hash); };
  const auto is_held_copy = [&](const GalleryPhoto& photo) {
    return photo.hold != Hold::none && is_copy(photo.crop_hash);
  };
  std::vector<std::string> others;
  for (const GalleryPatient& other : gallery.patients()) {
    if (other.card.id != erasure.patient && std::ranges::any_of(other.photo_hashes, is_copy))
      others.push_back(other.card.id);
  }
  for (const std::string& id : others) {
    const std::vector<GalleryPhoto> photos = gallery.photos(gallery.patient(id));
    const auto held = std::ranges::count_if(photos, is_held_copy);
    erasure.held_copies += held;
    if (std::ranges::count_if(photos, is_copy, &GalleryPhoto::crop_hash) > held)
      erasure.sharing_patients.push_back(id);
    if (erasure.erased) undo_photos(gallery, id, is_held_copy);
  }
}

}  // namespace

GalleryStatus init_gallery(const GalleryAccess& access, const BundleChoice& bundle) {
  require_distinct(access.file, access.key_file);
  Gallery::require_unused(access.file);
  const LoadedBundle loaded = load_bundle(bundle);
  const GalleryKey key = read_or_create_gallery_key(access.key_file);
  Gallery::create(access.file, key, loaded.model, loaded.bytes,
                  [](Gallery& gallery) { record_action(gallery, "init"); });
  return status_of({access.file, key}, key.file);
}

GalleryStatus check_gallery(const GalleryAccess& access) {
  Gallery gallery = open_gallery(access);
  gallery.read([&] { gallery.check(); });
  return status_of(std::move(gallery), access.key_file);
}

std::vector<AuditEntry> read_gallery_audit(const GalleryAccess& access) {
  Gallery gallery = open_gallery(access);
  std::vector<AuditEntry> entries;
  gallery.read([&] { entries = gallery.audit_trail(); });
  return entries;
}

GalleryStatus rekey_gallery(const GalleryAccess& access, const fs::path& new_key_file) {
  if (fs::exists(new_key_file) &&
      read_gallery_key(new_key_file).bytes == read_gallery_key(access.key_file).bytes) {
    throw InputError("{} holds the present key. Give --new-key-file a name that is not yet taken.",
                     new_key_file.string());
  }
  const bool already_done =
      fs::exists(new_key_file) && key_opens_gallery(access.file, read_gallery_key(new_key_file));
  Gallery gallery =
      open_gallery({access.file, already_done ? new_key_file : access.key_file, access.release});
  require_room_for_a_copy(access.file, access.file, "the journal of the change of key");
  if (!already_done) {
    // The key is safe on the disk before anything depends on it.
    const GalleryKey key = read_or_create_gallery_key(new_key_file);
    gallery.write([&] {
      gallery.rekey(key);
      gallery.record("rekey");
    });
  }
  gallery.scrub();
  return status_of(std::move(gallery), new_key_file);
}

GalleryStatus migrate_gallery_to(const GalleryAccess& access, const BundleChoice& bundle,
                                 const fs::path& target, const Runtime& runtime) {
  const GalleryKey key = read_gallery_key(access.key_file);
  Gallery old(access.file, key);
  Gallery::require_unused(target);
  require_room_for_a_copy(access.file, target, "the new gallery");
  const LoadedBundle loaded = load_bundle(bundle);
  if (loaded.model.detector != old.model().detector) {
    throw InputError(
        "the model in {} was trained on crops cut by {}, and {} keeps only crops cut by {}. Make a new "
        "gallery, and enrol the source photos in it.",
        bundle.folder.string(), loaded.model.detector, access.file.string(), old.model().detector);
  }
  const OnnxModel model(loaded.bytes, runtime.threads);
  migrate_gallery(old, target, key, loaded.model, loaded.bytes, [&](std::span<const std::string> pictures) {
    return embed_pictures(model, pictures, runtime.threads);
  });
  return status_of({target, key}, key.file);
}

GalleryStatus reopen_gallery(const GalleryAccess& access) {
  Gallery gallery = open_gallery(access);
  gallery.write([&] {
    if (gallery.successor().empty()) return;
    gallery.set_successor({});
    gallery.record("reopen");
  });
  return status_of(std::move(gallery), access.key_file);
}

GalleryErasure forget_in_gallery(const GalleryAccess& access, const std::string& patient, bool erase) {
  Gallery gallery = open_gallery(access);
  GalleryErasure erasure{.patient = patient, .erased = erase, .other_galleries = gallery.relatives()};
  std::erase_if(erasure.other_galleries, [](const std::string& file) { return !fs::exists(file); });
  gallery.write([&] {
    // An id that is already gone is no error, so that a killed call can be finished.
    if (gallery.is_withdrawn(patient)) return;
    erasure.photos = gallery.photos(gallery.patient(patient)).size();
    forget_copies(gallery, erasure);
    if (!erase) return;
    remove_photos(gallery, patient, [](const GalleryPhoto&) { return true; });
    gallery.set_withdrawn(patient, true);
    gallery.record("forget", counted(erasure.photos, "photo"));
  });
  if (erase) gallery.scrub();
  return erasure;
}

std::size_t export_templates(const GalleryAccess& access, const fs::path& file) {
  require_replaceable(file, templates_beginning);
  Gallery gallery = open_gallery(access);
  record_action(gallery, "export");
  std::vector<const GalleryPatient*> patients;
  for (const GalleryPatient& patient : gallery.patients()) {
    if (patient.face.photos > 0) patients.push_back(&patient);
  }
  std::ranges::sort(patients, [](const auto* a, const auto* b) { return a->card.id < b->card.id; });
  AtomicFile output(file);
  output.write(std::format("{}\"format\":1,\n\"model\":{},\n\"templates\":[", templates_beginning,
                           Json(gallery.model()).dump()));
  for (const GalleryPatient* patient : patients)
    output.write((patient == patients.front() ? "\n" : ",\n") + template_line(*patient));
  output.write("\n]}\n");
  output.commit();
  return patients.size();
}

}  // namespace clinicface
