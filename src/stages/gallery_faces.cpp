#include "gallery_faces.h"

#include <algorithm>

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/text.h"
#include "clinicface/stages/crop_photos.h"

namespace clinicface {
namespace {

RegisterRow row_for(const fs::path& file) { return {.sample = {.photo = file.string()}, .file = {file}}; }

/// The row's file, or empty with a reason in `rejected`.
std::string read_photo(const RegisterRow& row, double min_confidence, std::string& rejected) {
  try {
    if (row.fault) {
      rejected = enum_name(*row.fault);
    } else if (!row.sample.attack.empty()) {
      rejected = "attack";
    } else if (row.landmarks && row.confidence.value_or(1) <= min_confidence) {
      rejected = "low_confidence";
    } else if (row.file.status().bytes > max_photo_bytes) {
      rejected = enum_name(Rejection::too_large);
    } else {
      return row.file.read();
    }
  } catch (const InputError&) {
    rejected = enum_name(Rejection::unreadable_file);
  }
  return {};
}

}  // namespace

std::vector<RegisterRow> rows_at(const fs::path& path) {
  if (!fs::exists(path))
    throw InputError("there is no photo or folder at {}. Check the path.", path.string());
  if (!fs::is_directory(path)) return {row_for(path)};
  std::vector<RegisterRow> rows;
  for (fs::recursive_directory_iterator entry(path), end; entry != end; ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      rows.push_back(row_for(entry->path()));
    }
  }
  if (rows.empty()) throw InputError("the folder {} holds no photo. Check the path.", path.string());
  std::ranges::sort(rows, [](const RegisterRow& a, const RegisterRow& b) {
    return natural_less(a.sample.photo, b.sample.photo);
  });
  return rows;
}

FaceReader::FaceReader(Gallery& gallery, FaceOptions options, const Runtime& runtime)
    : threads_(runtime.threads), min_confidence_(options.min_confidence) {
  options.detector = parse_enum<Detector>(gallery.model().detector);
  croppers_ = make_croppers(options, runtime);
  std::string bytes;
  gallery.read([&] { bytes = gallery.model_bytes(); });
  model_ = std::async(
      threads_ > 1 ? std::launch::async : std::launch::deferred,
      [](const std::string& model, int threads) { return OnnxModel(model, threads); }, std::move(bytes),
      threads_);
}

std::vector<ReadFace> FaceReader::read(std::span<const RegisterRow> rows, const Skip& skip) {
  std::vector<ReadFace> faces(rows.size());
  std::vector<char> found(rows.size());
  parallel_for(rows.size(), threads_, [&](std::size_t index, int worker) {
    ReadFace& face = faces[index];
    const std::string bytes = read_photo(rows[index], min_confidence_, face.rejected);
    face.file_hash = stable_hash(bytes);
    if (!face.rejected.empty() || (skip && skip(rows[index], face.file_hash))) return;
    const CropResult result = croppers_[worker].crop(bytes, {rows[index].landmarks});
    face.crop = result.crop;
    if (result.rejection) face.rejected = enum_name(*result.rejection);
    found[index] = static_cast<char>(!result.rejection);
  });
  std::vector<CropView> crops;
  for (std::size_t index = 0; index < faces.size(); ++index) {
    if (found[index] != 0) crops.emplace_back(faces[index].crop);
  }
  if (crops.empty()) return faces;
  const Embeddings embeddings = model_.get().embed(crops);
  for (std::size_t index = 0, row = 0; index < faces.size(); ++index) {
    if (found[index] == 0) continue;
    const std::span<const float> embedding = embeddings[row++];
    faces[index].embedding.assign(embedding.begin(), embedding.end());
  }
  return faces;
}

void fail_for_want_of_a_face(std::string_view photo, std::string_view reason) {
  throw InputError("no photo could be used: {} was rejected ({}). {}", photo, reason,
                   reason == enum_name(Rejection::several_faces)
                       ? "Say which face to take with --faces largest or --faces central."
                       : "Give a whole photo that shows one child's face.");
}

}  // namespace clinicface
