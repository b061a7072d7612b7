#include "clinicface/pretrained/files.h"

#include <array>
#include <set>

#include "clinicface/core/build.h"
#include "clinicface/core/error.h"
#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "clinicface/core/log.h"
#include "fetch.h"

namespace clinicface {
namespace {

std::optional<fs::path> converted_copy(const Publication& publication, const fs::path& folder) {
  std::set<fs::path> copies;
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(folder, missing)) {
    if (path.extension() == ".safetensors" &&
        path.filename().string().starts_with(publication.converted_prefix)) {
      copies.insert(path);
    }
  }
  if (publication.converted_prefix.empty() || copies.empty()) return std::nullopt;
  return *copies.begin();
}

}  // namespace

const Publication& publication_of(PretrainedFile file) {
  static const std::array<Publication, 2> publications{
      {{"20180402-114759-vggface2.pt",
        "https://github.com/timesler/facenet-pytorch/releases/download/v2.2.9/20180402-114759-vggface2.pt",
        "281cebca8662831adb987a874bdcb36e73f5b1c6dc5ee5878f305e985625d99b", 111'898'327,
        "FaceNet 20180402-114759 by David Sandberg, ported to PyTorch by Tim Esler",
        "MIT; trained on VGGFace2, whose own terms apply to that data", "facenet-vggface2"},
       {"face_detection_yunet_2023mar.onnx",
        "https://github.com/opencv/opencv_zoo/raw/main/models/face_detection_yunet/"
        "face_detection_yunet_2023mar.onnx",
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4", 232'589,
        "YuNet by Wei Wu, Hanyang Peng and Shiqi Yu, from OpenCV Zoo", "MIT", ""}}};
  return publications.at(static_cast<std::size_t>(file));
}

std::optional<fs::path> locate(const Publication& publication, std::span<const fs::path> folders) {
  for (const fs::path& folder : folders) {
    if (fs::path path = folder / publication.file_name; fs::exists(path)) {
      if (sha256(MappedFile(path).bytes()) == publication.sha256) return path;
      throw InputError(
          "{} is damaged: its SHA-256 is not the published one. Delete it, or get it again from {}",
          path.string(), publication.address);
    }
    if (auto copy = converted_copy(publication, folder)) return copy;
  }
  return std::nullopt;
}

fs::path download(const Publication& publication, const fs::path& folder) {
  make_folder(folder);
  require_disk_space(folder, publication.bytes, publication.file_name);
  log_info("Downloading " + publication.address);
  Fetched fetched{.fault = "the trainer build downloads nothing"};
  if constexpr (!is_trainer_build) fetched = fetch(publication.address, publication.bytes);
  if (!fetched.fault.empty() || sha256(fetched.bytes) != publication.sha256) {
    throw InputError(
        "could not download {} ({}).\n       Get it from {}\n       and put it in {}, or in the "
        "folder that CLINICFACE_MODELS names.",
        publication.file_name,
        fetched.fault.empty() ? "what arrived is not the published file" : fetched.fault, publication.address,
        folder.string());
  }
  write_file(folder / publication.file_name, fetched.bytes);
  return folder / publication.file_name;
}

fs::path find_pretrained(PretrainedFile file, std::span<const fs::path> folders) {
  const Publication& publication = publication_of(file);
  if (folders.empty())
    throw InputError("no folder is given for {}. Set CLINICFACE_MODELS.", publication.file_name);
  const std::optional<fs::path> found = locate(publication, folders);
  return found ? *found : download(publication, folders.back());
}

}  // namespace clinicface
