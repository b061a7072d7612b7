#include "clinicface/intake/embedding_file.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "clinicface/core/files.h"
#include "clinicface/dataset/npy.h"
#include "clinicface/intake/register.h"
#include "support/embeddings.h"
#include "support/files.h"
#include "support/formats.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The table as the toolkit would write it, which makes two tables easy to compare.
std::string rewritten(const EmbeddingTable& table) {
  const test::ScratchFolder folder;
  write_embedding_table(folder / "table.csv", table);
  return read_file(folder / "table.csv");
}

EmbeddingTable read_text(std::string_view text, WithoutSplit without_split = WithoutSplit::all_test) {
  const test::ScratchFolder folder;
  return read_embedding_table(folder.write("table.csv", text), {}, without_split);
}

TEST_CASE("an embedding table comes back to the last bit, from CSV and from .npy") {
  EmbeddingTable table = test::simulated_table({.validation_patients = 2, .test_patients = 2});
  table.samples.rows[0] = {"=a,b.jpg", "007", std::nullopt, Split::train, {"+north"}, "pair", "print", 0.25};
  const test::ScratchFolder folder;
  for (const char* name : {"table.csv", "table.npy"}) {
    write_embedding_table(folder / name, table);
    CHECK(rewritten(read_embedding_table(folder / name)) == rewritten(table));
  }
  CHECK(rewritten(read_embedding_table(folder / "table.csv")) == rewritten(table));
  folder.write("table.csv", "patient\nA\n");
  CHECK_THROWS_WITH(read_embedding_table(folder / "table.npy"), ContainsSubstring("16 vectors"));
}

TEST_CASE("NumPy's doubles stored by columns are read, and a cut file is refused") {
  const std::string header = "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 3), }\n";
  const std::string file = test::npy_file(header, bytes_of(std::vector<double>{1, 4, 2, 5, 3, 6}));
  const test::ScratchFolder folder;
  CHECK(read_npy(folder.write("a.npy", file)).values == std::vector<float>{1, 2, 3, 4, 5, 6});
  for (std::size_t length = 0; length < file.size(); length += 7) {
    CHECK_THROWS_AS(read_npy(folder.write("a.npy", file.substr(0, length))), InputError);
  }
}

TEST_CASE("other tools' embedding tables read like the clean one") {
  const std::string clean =
      "photo,patient,date,split,site,e0,e1\n"
      "a.jpg,007,2025-03-14,test,Gombe,0.6,0.8\n"
      "b.jpg,7,2025-03-04,validation,Gombe,-1,0\n";
  for (const char* text :
       {"\xEF\xBB\xBFMy model;;\r\n\r\nImage;Patient ID;Visit date;Split;site;V2;V1\r\n"
        "a.jpg; 007 ;14/03/2025;Test;Gombe;0,8;0,6\r\nb.jpg;7;04/03/2025;val;GOMBE;0;-1\r\n;;;;;;\r\n",
        ",photo,pid,date,split,site,child_name,0,1\n0,a.jpg,007,2025-03-14 09:00:00,test,Gombe,Musa,3,4\n"
        "1,b.jpg,7,2025-03-04 "
        "10:00:00,validation,Gombe,Amina,-2e3,0\n1,b.jpg,7,2025-03-04,validation,Gombe,Amina,-2e3,0\n",
        "photo,patient,date,split,site,embedding\na.jpg,007,2025-03-14,test,Gombe,\"[0.6, 0.8]\"\n"
        "b.jpg,7,2025-03-04,validation,Gombe,[-1.  0.]\n"}) {
    CHECK(rewritten(read_text(text)) == clean);
  }
}

TEST_CASE("a group is one group however it was typed, in an embedding table and in a register") {
  const std::string text =
      "photo,patient,site,e0,e1\na,1,S\u00C9GOU  nord,1,0\nb,2,Se\u0301gou Nord,1,0\nc,3,S\u00E9gou "
      "Nord,1,0\n"
      "d,4,S\u00E9gou\u00A0Nord,1,0\ne,5,Segou Nord,1,0\n";
  const test::ScratchFolder folder;
  const std::vector<Sample> embedded = read_text(text).samples.rows;
  const Register registered =
      read_register(std::vector{folder.write("visits.csv", text)}, {.groups = {"site"}});
  for (std::size_t row = 0; row < 5; ++row) {
    const std::string expected = row < 4 ? "S\u00E9gou Nord" : "Segou Nord";
    CHECK(embedded.at(row).groups.at(0) == expected);
    CHECK(registered.rows.at(row).sample.groups.at(0) == expected);
  }
}

TEST_CASE("a faulty embedding table is refused with its row and cause") {
  const auto refuses = [](const std::string& rows, const std::string& words) {
    CHECK_THROWS_WITH(read_text("patient,date,split,e0,e1\nA,2025-01-01,test,1,0\n" + rows),
                      ContainsSubstring(words));
  };
  refuses("A,2025-01-08,train,1,0", "in test in row 2 and in train in row 3");
  refuses("B,2025-01-08,test,nan,0", R"(row 3, column "e0")");
  refuses("B,2025-01-08,test,1", R"(row 3, column "e1")");
  refuses("B,2025-01-08,test,0,0", "row 3: the embedding is all zeros");
  refuses("B,2025-01-08,test,0,5,0,5", "row 3 has more cells");
  refuses("B,2025-02-30,test,1,0", "is not a date");
  refuses("B,2025-01-08,,1,0", "train, validation or test");
  refuses("1.23E+11,2025-01-08,test,1,0", "is not a patient's id");
  CHECK_THROWS_WITH(read_text("patient,e0,e2\nA,1,0\n"), ContainsSubstring("where e1 should come"));
  CHECK_THROWS_WITH(read_text("patient,date\nA,\n"), ContainsSubstring("no columns e0, e1"));
  CHECK_THROWS_WITH(read_text("patient,date,e0,e1\nA,04/03/2025,1,0\n"), ContainsSubstring("--date-order"));
}

TEST_CASE("without a split column, about half of the patients can be held out, whole") {
  std::string text = "patient,e0,e1\n";
  for (int row = 0; row < 200; ++row) text += std::format("{},1,{}\n", row / 2, row);
  const std::vector<Sample> rows = read_text(text, WithoutSplit::half_validation).samples.rows;
  const auto held_out = std::ranges::count(rows, Split::validation, &Sample::split);
  CHECK((held_out > 70 && held_out < 130));
  for (std::size_t row = 0; row < rows.size(); row += 2) REQUIRE(rows[row].split == rows[row + 1].split);
}

}  // namespace
}  // namespace clinicface
