#include "clinicface/core/staging.h"

#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "support/files.h"

namespace clinicface {
namespace {

TEST_CASE("Files that belong together are all old or all new, wherever the write stops") {
  const test::ScratchFolder folder;
  const std::vector paths{folder / "a", folder / "b", folder / "seal"};
  write_together(std::vector<FileContents>{{paths[0], "1"}, {paths[1], "1"}, {paths[2], "1"}});
  std::string expected = "111";

  SECTION("the second cannot be written") {
    CHECK_THROWS(
        write_together(std::vector<FileContents>{{paths[0], "2"}, {paths[1] / "below a file", "2"}}));
  }
  SECTION("killed while writing") {
    folder.write("a.staged", "2");
    folder.write("b.staged.part", "");
  }
  SECTION("killed while renaming") {
    fs::remove(paths[2]);
    for (const char* name : {"a", "b.staged", "seal.staged"}) folder.write(name, "2");
    expected = "222";
  }
  settle_write(paths);
  CHECK(read_file(paths[0]) + read_file(paths[1]) + read_file(paths[2]) == expected);
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 3);
}

}  // namespace
}  // namespace clinicface
