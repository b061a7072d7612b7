// format-1.tar.xz was written by the first release, and must never be made again by a later one.
//
//   photos/, visits.csv   finished crops of twelve drawn children, made coarse so that they compress
//   work/                 prepare, split, forget kid-11, train, evaluate and export. The run went on for no
//                         steps from compact weights that repeat, which keeps 8 MB of them to a few kB.
//                         The cache, the charts and the photos of the bundle's test vectors were taken out.
//   clinic.gallery        kid-0 to kid-2, and kid-3 forgotten. Encrypted bytes do not compress, so its model
//   is
//                         a small projection. clinic.key opens it, and guards nothing.
//   expected/             what that release answered
#pragma once

#include "clinicface/core/files.h"
#include "run_command.h"
#include "support/files.h"

namespace clinicface::test {

/// A copy of the archive's contents.
struct Format1 : ScratchFolder {
  using Arguments = std::vector<std::string>;

  Format1() {
    fs::copy(FORMAT_1, path(), fs::copy_options::recursive);
    fs::permissions(*this / "clinic.key", fs::perms::owner_read);
  }

  Arguments in_work(Arguments words) const {
    words.insert(words.end(), {"-w", work, "--threads", "1"});
    return words;
  }
  Arguments prepare(const Arguments& more = {}) const {
    Arguments words{"prepare", *this / "visits.csv", "--cropped", "--group", "site"};
    words.insert(words.end(), more.begin(), more.end());
    return in_work(words);
  }
  Arguments in_gallery(Arguments words) const {
    words.insert(words.begin(), "gallery");
    words.insert(words.end(), {"-g", *this / "clinic.gallery", "--key-file", *this / "clinic.key"});
    return words;
  }

  std::filesystem::path work = *this / "work";
};

}  // namespace clinicface::test
