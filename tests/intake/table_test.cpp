#include "clinicface/core/text.h"
#include "clinicface/intake/review_files.h"
#include "export_folder.h"

namespace clinicface::test {
namespace {

const Lines clean{"media/a.jpg|00123|2025-03-04", "media/b.jpg|123|2025-03-18"};

/// The days that a column of these cells gives.
Lines days_of(const Lines& cells, const TableOptions& options = {}) {
  std::string table = "photo;patient;date\n";
  for (const std::string& cell : cells) table += std::format("media/a.jpg;p;{}\n", cell);
  Lines days;
  for (const RegisterRow& row : ExportFolder().read(table, options).rows) {
    days.push_back(row.fault ? enum_name(*row.fault) : iso_date(row.sample.date));
  }
  return days;
}

TEST_CASE("a table reads the same however it was saved") {
  const ExportFolder folder;
  for (const char* table :
       {"photo,patient,date\nmedia/a.jpg,00123,2025-03-04\nmedia/b.jpg,123,2025-03-18",
        "\xEF\xBB\xBFRegister, 2025;;\r\n;;\r\n Photo ;PATIENT ID;Visit Date\r\n"
        "export\\media\\A.JPG; 00123 ;04/03/2025\r\n;;\r\n./media/b.jpg;123\xC2\xA0;18/03/2025\r\n",
        "sep=\t\nDate\tChild_ID\tImage\n3/4/25\t=\"00123\"\ta.jpg\n3/18/25\t123\tC:\\export\\media\\b.jpg\n",
        "# by hand\nid,pid,photo,date\n#row,#id,#image,#date\n1,'00123,a,4 Mar "
        "2025\nid,pid,photo,date\n2,123,b,18-Mar-25,,\n",
        "SubmissionDate,start,child-pid,child-photo\n2025-04-20T19:56:14Z,2025-03-04T00:34:03.969+01:00,"
        "00123,a.jpg\n"
        "2025-04-20T19:56:14Z,2025-03-18T23:34:03.969-05:00,123,b.jpg\n"}) {
    INFO(table);
    CHECK(folder.lines(table) == clean);
  }
}

TEST_CASE("columns that cannot be found or told apart are named by option") {
  const ExportFolder folder;
  const char* table = "When?,Which child?,Take a photo\n2025-03-04,00123,a.jpg\n2025-03-18,123,b.jpg\n";
  CHECK_THROWS_WITH(folder.read(table),
                    ContainsSubstring("--photo-column") && ContainsSubstring("Take a photo"));
  CHECK_THROWS_WITH(folder.read(table, {{"take a photo"}}), ContainsSubstring("--patient-column"));
  CHECK(folder.lines(table, {{"take a photo"}, {"Which child?"}, {"When?"}}) == clean);
  CHECK_THROWS_WITH(folder.read("pid,child-photo,mother-photo\n1,a.jpg,b.jpg"),
                    ContainsSubstring("could both be"));
  CHECK_THROWS_WITH(folder.read("pid,photo\n1,a.jpg", {.groups = {"site"}}),
                    ContainsSubstring("no column \"site\""));

  const Register undated =
      folder.read("pid,photo,SubmissionDate,child-birth-date\n1,a.jpg,2025-01-01,2024-01-01");
  CHECK(!undated.rows.at(0).sample.date);
  CHECK_THAT(undated.warnings.at(0), ContainsSubstring("--date-column"));
}

TEST_CASE("another encoding must be named") {
  const ExportFolder folder;
  const char* table = "photo,patient\na.jpg,Andr\xE9\n";
  CHECK_THROWS_WITH(folder.read(table), ContainsSubstring("line 2") && ContainsSubstring("--encoding"));
  CHECK(folder.read(table, {.encoding = "windows-1252"}).rows.at(0).sample.patient == "André");
  CHECK_THROWS_WITH(folder.read(table, {.encoding = "runes"}), ContainsSubstring("not known"));
  CHECK_THROWS_WITH(folder.read("PK\x03\x04"), ContainsSubstring("zip"));
  CHECK_THROWS_WITH(folder.read(""), ContainsSubstring("empty"));
}

TEST_CASE("placeholders are not pooled into a patient, and no row is lost") {
  const ExportFolder folder;
  for (const char* id : {"", "---", "N/A", "null", "#N/A", "#REF!", "1.23E+11", "\"1,23E+11\"", "?"}) {
    CHECK(folder.lines(std::format("photo,patient\na.jpg,{}", id)) == Lines{"media/a.jpg|||unusable_id"});
  }
  CHECK(folder.lines("photo,patient,ReviewState\na.jpg,12E3\na.jpg,1,rejected\n,2\nc.jpg,3\nmedia,4\na.jpg,"
                     "Bello, Amina,x") == Lines{"media/a.jpg|12E3|", "media/a.jpg|1||rejected_in_review",
                                                "|2||no_photo_named", "c.jpg|3||file_missing",
                                                "media|4||file_missing", "(row 7)|||malformed_row"});
}

TEST_CASE("the usual spellings of a date give the day on the phone's clock") {
  const Lines spellings{"2025-03-04",
                        "2025/3/4",
                        "2025-03-04 23:59:59",
                        "2025-03-04T00:10:00+14:00",
                        "2025:03:04 09:40:39",
                        "20250304",
                        "45720",
                        "45720.99",
                        "1741080000",
                        "4-Mar-25",
                        "March 4th, 2025",
                        "4 mars 2025",
                        "Tue Mar 4 09:40:39 2025",
                        "Tuesday, 4 March 2025 9:40 PM"};
  CHECK(days_of(spellings) == Lines(spellings.size(), "2025-03-04"));
  CHECK(days_of({"2025-03-03T23:30:00Z", "2025-03-04T23:30:00+01:00"}, {.utc_offset_hours = 1}) ==
        Lines(2, "2025-03-04"));
  CHECK(days_of({"2025-03-04", "", "31/02/2025", "soon"}) ==
        Lines{"2025-03-04", "", "unusable_date", "unusable_date"});
  CHECK(days_of({"mar. 4 févr. 2025", "2025-02-03 23:30:00+00:00"}, {.utc_offset_hours = 1}) ==
        Lines(2, "2025-02-04"));
  CHECK_THROWS_WITH(days_of({"soon"}), ContainsSubstring("no date"));
}

TEST_CASE("the order of day and month is never guessed") {
  CHECK_THROWS_WITH(days_of({"04/03/2025", "01/04/2025"}),
                    ContainsSubstring("column \"date\"") && ContainsSubstring("--date-order dmy"));
  CHECK_THROWS_WITH(days_of({"13/03/2025", "03/13/2025"}), ContainsSubstring("different orders"));
  CHECK_THROWS_WITH(days_of({"25-03-04", "25-03-18"}), ContainsSubstring("--date-order ymd"));
  CHECK(days_of({"04/03/2025"}, {.date_order = DateOrder::mdy}) == Lines{"2025-04-03"});
  CHECK(days_of({"25-03-04"}, {.date_order = DateOrder::ymd}) == Lines{"2025-03-04"});
  CHECK(days_of({"03.03.2025"}) == Lines{"2025-03-03"});
}

TEST_CASE("optional columns give groups, splits, attacks, links and landmarks") {
  const ExportFolder folder;
  const Register input = folder.read(
      "photo;pid;prev_pid;twin_id;Site;name;split;attack;liveness\n"
      "a.jpg;2;1;;North;Amina;Val;Print;0,25\nb.jpg;3;0;2;South;Yusuf;;no;\nb.jpg;4;999;N/A\n",
      {.groups = {"site"}});
  const RegisterRow& first = input.rows.at(0);
  CHECK((first.sample.groups == Lines{"North"} && first.name.empty() &&
         first.given_split == Split::validation));
  CHECK((first.sample.attack == "print" && first.sample.liveness == 0.25 &&
         input.rows.at(1).sample.attack.empty()));
  CHECK(input.links == std::vector<Link>{{"2", "1", Relation::same}, {"3", "2", Relation::twins}});
  CHECK(read_register(std::vector{folder / "table.csv"}, {}, "").rows.at(0).name == "Amina");
  CHECK_THROWS_WITH(folder.read("photo,pid,split\na.jpg,1,train\nb.jpg,1,test"),
                    ContainsSubstring("row 2") && ContainsSubstring("row 3"));

  const Register marked = folder.read(
      "photo,pid,leftEyeX,leftEyeY,rightEyeX,rightEyeY,nose_base_x,nose_base_y,mouth_left_x,mouth_left_y,"
      "mouth_right_x,mouth_right_y\n"
      "a.jpg,1,1,2,3,4,5,6,7,8,9,10.5\na.jpg,2\na.jpg,3,1,2\n");
  CHECK(marked.rows.at(0).landmarks.value()[4].y == 10.5);
  CHECK((!marked.rows.at(1).landmarks && !marked.rows.at(1).fault));
  CHECK(marked.rows.at(2).fault == RowFault::incomplete_landmarks);
  CHECK_THROWS_WITH(folder.read("photo,pid,nose_x\na.jpg,1,4"), ContainsSubstring("some landmark columns"));
}

TEST_CASE("links and corrections skip what is undecided, and refuse what is unclear") {
  const ScratchFolder folder;
  CHECK(read_links(folder.write(
            "l.csv", "Patient A;Patient B;Relation;score\n007;7;Same child;0,9\n1;2;;0,8\n3;4;twin")) ==
        std::vector<Link>{{"007", "7", Relation::same}, {"3", "4", Relation::twins}});
  CHECK_THROWS_WITH(read_links(folder.write("l.csv", "a,b,relation\n1,2,cousins")),
                    ContainsSubstring("row 2"));
  CHECK_THROWS_WITH(read_links(folder.write("l.csv", "a,b,relation\n1,1.2E+11,same")),
                    ContainsSubstring("usable ids"));
  const auto corrections =
      read_corrections(folder.write("c.csv", "photo,action,face\na,Keep,2\nb,drop,\nc,,\nd,keep,central"));
  CHECK(corrections_csv(corrections) == "photo,patient,action,face\na,,keep,2\nb,,drop,\nd,,keep,central\n");
}

TEST_CASE("the sample exports all give the clean register") {
  const auto read = [](const char* name, const TableOptions& options = {}) {
    // On a disk that ignores letter case, a photo keeps the table's spelling.
    return lower_case(joined(lines_of(read_register(std::vector{real_data("data/tables") / name}, options))));
  };
  const std::string expected = read("clean.csv");
  REQUIRE(std::ranges::count(expected, '|') == 2 * 12);
  CHECK(read("spreadsheet.csv") == expected);
  CHECK(read("odk-central.csv") == expected);
  CHECK(read("kobo.csv", {{"Take a photo"}, {"What is the child's ID?"}}) == expected);
}

TEST_CASE("a column of something else is not taken for the patient or the photo") {
  const ExportFolder folder;
  const char* kobo = "Card number;photo;_id\n7;a.jpg;5001";
  CHECK_THROWS_WITH(folder.read(kobo), ContainsSubstring("--patient-column"));
  CHECK(folder.lines(kobo, {.patient_column = {"_id"}}) == Lines{"media/a.jpg|5001|"});
  for (const char* header : {"pid,mother-photo,child_photo", "child_id,photo,mother-pid"})
    CHECK_THROWS_WITH(folder.read(header), ContainsSubstring("could both be"));
  for (const char* header : {"ID,photo,_id", "child_id,photo,previous-pid", "g/pid,g/photo,g/photo_URL",
                             "form.pid,form.photo,form.case.@case_id"}) {
    INFO(header);
    CHECK(folder.lines(std::format("{}\n7,a.jpg,5001", header)) == Lines{"media/a.jpg|7|"});
  }
}

TEST_CASE("only an id in a submission that stands links two children") {
  const ExportFolder folder;
  for (const char* cells : {"lost card,", "88,", "oui,", "5,rejected"}) {
    INFO(cells);
    CHECK(folder.read(std::format("photo,pid,prev_pid,ReviewState\na.jpg,1,{0}\nb.jpg,2,{0}", cells))
              .links.empty());
  }
  CHECK(folder.read("photo,pid,prev_pid\na.jpg,12,\nb.jpg,13,12.0").links ==
        std::vector<Link>{{"13", "12", Relation::same}});
}

TEST_CASE("a submission that a later export rejects is rejected in the earlier one too") {
  const ExportFolder folder;
  const std::string table = "photo,pid,KEY,ReviewState\na.jpg,1,uuid:0a1b2c3d-0000-4000-8000-123456789abc,";
  std::vector tables{folder.write("q1.csv", table), folder.write("q2.csv", table + "rejected")};
  const Lines rejected(2, "media/a.jpg|1||rejected_in_review");
  CHECK(lines_of(read_register(tables, {})) == rejected);
  std::swap(tables[0], tables[1]);
  CHECK(lines_of(read_register(tables, {})) == rejected);
}

}  // namespace
}  // namespace clinicface::test
