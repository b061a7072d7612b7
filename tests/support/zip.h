#pragma once

#include <filesystem>
#include <map>
#include <stdexcept>
#include <string>

#include <zip.h>

namespace clinicface::test {

/// Writes a zip of these names and contents, and returns its path. The program must link libzip.
inline std::filesystem::path write_zip(const std::filesystem::path& path,
                                       const std::map<std::string, std::string>& files,
                                       int method = ZIP_CM_STORE) {
  zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, contents] : files) {
    const zip_int64_t entry = zip_file_add(
        archive, name.c_str(), zip_source_buffer(archive, contents.data(), contents.size(), 0), 0);
    zip_set_file_compression(archive, entry, method, 0);
  }
  if (zip_close(archive) != 0) throw std::runtime_error("cannot write a zip");
  return path;
}

}  // namespace clinicface::test
