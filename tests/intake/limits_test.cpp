// Input past the limits of docs/limits.md, and input made to do harm.
#include <set>

#include "clinicface/core/csv.h"
#include "clinicface/core/files.h"
#include "clinicface/dataset/npy.h"
#include "clinicface/intake/embedding_file.h"
#include "clinicface/intake/pair_list.h"
#include "export_folder.h"
#include "support/zip.h"

namespace clinicface::test {
namespace {

std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += part;
  return text;
}

/// A file of zeros that takes no room on the disk.
fs::path hollow(const fs::path& path, std::size_t bytes) {
  write_file(path, "");
  fs::resize_file(path, bytes);
  return path;
}

TEST_CASE("a table past a limit is refused before any row is judged") {
  const ExportFolder folder;
  const std::string start = "photo,pid\n";
  CHECK_THROWS_WITH(folder.read(start + std::string(max_csv_rows, '\n')), ContainsSubstring("5000000 rows"));
  CHECK_THROWS_WITH(folder.read(start + std::string(max_csv_columns, ',')),
                    ContainsSubstring("20000 columns"));
  CHECK_THROWS_WITH(folder.read(start + std::string(max_csv_cell_bytes + 1, 'x')),
                    ContainsSubstring("a cell"));
  CHECK_THROWS_WITH(folder.read("photo,pid" + std::string(19'000, ',') + repeated("\na", 60'000)),
                    ContainsSubstring("1000000000 cells"));
}

TEST_CASE("a file that is too large is refused unread") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read_register(std::vector{hollow(folder / "a.csv", 1'000'000'001)}, {}),
                    ContainsSubstring("limit"));
  CHECK_THROWS_WITH(read_npy(hollow(folder / "a.npy", 4'000'000'001)), ContainsSubstring("limit"));
  CHECK_THROWS_WITH(read_pair_list(hollow(folder / "pairs.txt", 50'000'001), {}), ContainsSubstring("limit"));
}

TEST_CASE("an embedding that is too wide is refused at its first row") {
  const ScratchFolder folder;
  const std::string table = "patient,embedding\n1," + repeated("1 ", max_embedding_width + 1) + "\n2,faulty";
  CHECK_THROWS_WITH(read_embedding_table(folder.write("a.csv", table)), ContainsSubstring("limit is 4096"));
}

TEST_CASE("a zip that unpacks too far or nests too deep is refused") {
  const ScratchFolder folder;
  const auto read = [&folder](const std::string& name, const std::string& contents) {
    return read_register(std::vector{write_zip(folder / "a.zip", {{name, contents}}, ZIP_CM_DEFLATE)}, {});
  };
  CHECK_THROWS_WITH(read("7/a.jpg", repeated(std::string(1000, 'x'), 10'001)),
                    ContainsSubstring("200 times its size"));
  CHECK(read(repeated("7/", 63) + "a.jpg", "x").rows.size() == 1);
  CHECK_THROWS_WITH(read(repeated("7/", 64) + "a.jpg", "x"), ContainsSubstring("64 levels"));
}

TEST_CASE("a zip's entries and table lead nowhere outside it, and nothing is unpacked") {
  const ScratchFolder folder;
  const fs::path outside = folder.write("outside.jpg", "outside");
  make_folder(folder / "in");
  const fs::path zip =
      write_zip(folder / "in/export.zip",
                {{"form.csv", "pid,photo\n1,../outside.jpg\n2,..\\new.jpg\n3," + outside.string()},
                 {"../outside.jpg", "climbs"},
                 {"..\\new.jpg", "climbs"},
                 {outside.string(), "inside"}});
  const std::vector<RegisterRow> rows = read_register(std::vector{zip}, {}).rows;
  CHECK((rows.at(0).fault == RowFault::file_missing && rows.at(1).fault == RowFault::file_missing));
  CHECK(rows.at(2).file.read() == "inside");
  CHECK(read_file(outside) == "outside");
  CHECK(std::set<fs::path>(fs::recursive_directory_iterator(folder.path()), {}) ==
        std::set{outside, folder / "in", zip});
}

TEST_CASE("a file named by a backslash does not stop the search for photos") {
  const ExportFolder folder;
  folder.add({"\\"});
  CHECK(folder.lines("photo,pid\na.jpg,1") == Lines{"media/a.jpg|1|"});
}

TEST_CASE("no time of day or offset carries a date out of the calendar") {
  const ExportFolder folder;
  const std::string table = "photo,pid,date\na.jpg,1,2025-03-04\nb.jpg,1,2025-03-04 999999999:00Z";
  CHECK(folder.lines(table) == Lines{"media/a.jpg|1|2025-03-04", "media/b.jpg|1||unusable_date"});
  CHECK_THROWS_WITH(read_embedding_table(folder.write("e.csv", "patient,date,e0,e1\n1,2025-03-04,1,0"),
                                         {.utc_offset_hours = 1e300}),
                    ContainsSubstring("from -14 to 14"));
}

}  // namespace
}  // namespace clinicface::test
