#include "clinicface/release/manifest.h"

#include "clinicface/core/fingerprint.h"
#include "clinicface/core/version.h"
#include "clinicface/network/architectures.h"

namespace clinicface {
namespace {

constexpr const char* checksum_key = "checksum";
constexpr std::uintmax_t max_manifest_bytes = 1 << 20;

/// The manifest's text with a last key that holds the hash of the text without it.
std::string sealed_text(Json json) {
  json.erase(checksum_key);
  json[checksum_key] = sha256(json_text(json));
  return json_text(json);
}

/// Values of the wrong kind give a manifest that fits no contract.
Manifest manifest_in(const Json& json) {
  try {
    return json.get<Manifest>();
  } catch (const Json::exception&) {
    return {};
  }
}

}  // namespace

Manifest new_manifest() {
  Manifest manifest{
      .toolkit_version = std::string(version()),
      .input = {.name = "image", .shape = {-1, crop_side, crop_side, 3}, .values = "RGB, from 0 to 255"},
      .output = {.name = "embedding", .shape = {-1, embedding_width}, .values = "unit length"}};
  for (const Point& point : crop_landmarks) manifest.alignment.landmarks.push_back({point.x, point.y});
  return manifest;
}

void write_manifest(const fs::path& folder, Manifest manifest) {
  manifest.files.clear();
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().lexically_relative(folder).generic_string();
    if (!entry.is_regular_file() || name == bundle_file::manifest) continue;
    const MappedFile file(entry.path());
    manifest.files[name] = {file.bytes().size(), sha256(file.bytes())};
  }
  write_file(folder / bundle_file::manifest, sealed_text(manifest));
}

Manifest read_manifest(const fs::path& folder) {
  const fs::path path = folder / bundle_file::manifest;
  if (!fs::is_regular_file(path) || fs::file_size(path) > max_manifest_bytes) {
    throw InputError(
        "{} is not a release bundle, since it has no {} of ours. Give the folder that `export` wrote.",
        folder.string(), bundle_file::manifest);
  }
  const Manifest ours = new_manifest();
  const Json json = read_versioned_json(path, ours.format);
  if (read_file(path) != sealed_text(json)) {
    throw InputError(
        "{} was damaged or edited after the export. Copy the bundle again, with no change to its line "
        "endings. To change a threshold, run `evaluate` and `export` again.",
        path.string());
  }
  Manifest manifest = manifest_in(json);
  if (manifest.input != ours.input || manifest.output != ours.output ||
      manifest.alignment.landmarks != ours.alignment.landmarks || !manifest.verification.threshold) {
    throw InputError("{} describes a model that this version of clinicface cannot use. Run `export` again.",
                     path.string());
  }
  return manifest;
}

std::string read_bundle_file(const fs::path& folder, const Manifest& manifest, const std::string& name) {
  const fs::path path = folder / name;
  const auto record = manifest.files.find(name);
  if (record == manifest.files.end() || !fs::is_regular_file(path)) {
    throw InputError("{} is missing from the bundle. Copy the bundle again, or run `export`.", path.string());
  }
  if (fs::file_size(path) == record->second.bytes) {
    std::string bytes = read_file(path);
    if (sha256(bytes) == record->second.sha256) return bytes;
  }
  throw InputError("{} does not have the hash that {} records. Copy the bundle again, or run `export`.",
                   path.string(), bundle_file::manifest);
}

}  // namespace clinicface
