#include <sys/stat.h>

#include "clinicface/core/files.h"
#include "export_folder.h"
#include "support/zip.h"

namespace clinicface::test {
namespace {

TEST_CASE("an ODK zip joins its repeat table to the submissions") {
  const ScratchFolder folder;
  const fs::path zip = write_zip(
      folder / "export.zip",
      {{"form.csv",
        "start,child-pid,site,KEY,ReviewState\n2025-03-04,7,North,uuid:a,\n2025-03-05,8,South,uuid:b,"
        "rejected\n"},
       {"form-shots.csv",
        "photo,PARENT_KEY,KEY\n1.jpg,uuid:a,uuid:a/shots[1]\n2.jpg,uuid:b,uuid:b/shots[1]\n2.jpg,uuid:c,x\n"},
       {"form_audit.csv", "instance ID,event\nuuid:a,form start\n"},
       {"media/1.jpg", "first photo"},
       {"media/2.jpg", "second photo"}});
  const Register input = read_register(std::vector{zip}, {.groups = {"site"}});
  CHECK(lines_of(input) == Lines{"media/1.jpg|7|2025-03-04", "media/2.jpg|8|2025-03-05|rejected_in_review",
                                 "media/2.jpg|||no_parent_row"});
  CHECK(input.rows.at(0).sample.groups == Lines{"North"});
  CHECK(input.rows.at(0).file.read() == "first photo");

  std::string bytes = read_file(zip);
  bytes[bytes.find("first photo")] = 'F';
  const Register damaged = read_register(std::vector{folder.write("damaged.zip", bytes)}, {});
  CHECK_THROWS_WITH(damaged.rows.at(0).file.read(), ContainsSubstring("damaged"));
  CHECK_THROWS_WITH(read_register(std::vector{folder.write("cut.zip", bytes.substr(0, 200))}, {}),
                    ContainsSubstring("cut off"));
}

TEST_CASE("Kobo's folders tell files of one name apart") {
  const ExportFolder folder;
  folder.add({"attachments/u1/my_photo.jpg", "attachments/u2/my_photo.jpg"});
  CHECK(folder.lines("pid;photo;_uuid\n1;my photo.jpg;u2\n2;my photo.jpg;u1\n3;my photo.jpg;u3") ==
        Lines{"attachments/u2/my_photo.jpg|1|", "attachments/u1/my_photo.jpg|2|",
              "my photo.jpg|3||file_missing"});

  folder.add({"attachments/u4/IMG_1.jpg"});
  CHECK(folder.lines("pid;photo;_uuid\n4;IMG (1).jpg;u4") == Lines{"attachments/u4/IMG_1.jpg|4|"});

  const char* table = "pid;photo;batch\n1;my photo.jpg;u2";
  const Register unclear = folder.read(table);
  CHECK(unclear.rows.at(0).fault == RowFault::ambiguous_file);
  CHECK_THAT(unclear.warnings.at(0), ContainsSubstring("--folder-column"));
  CHECK(folder.lines(table, {.folder_column = {"batch"}}) == Lines{"attachments/u2/my_photo.jpg|1|"});
  CHECK(folder.read(table, {.media = {folder / "attachments/u1"}}).rows.at(0).file.read() ==
        "attachments/u1/my_photo.jpg");
}

TEST_CASE("a URL names a local file, whose name stays out of the register") {
  const ExportFolder folder;
  const std::string form = "0a1b2c3d-0000-4000-8000-123456789abc";
  const fs::path zip =
      write_zip(folder / "multimedia.zip", {{"Amina Bello-photo-nurse-form_" + form + ".jpg", "face"},
                                            {"Amina Bello-card_photo-nurse-form_" + form + ".jpg", "card"}});
  const Register input = folder.read(std::format("form.pid,form.photo\n1,https://example.invalid/attachment/"
                                                 "{}/17.jpg\n2,https://example.invalid/x/18.jpg\n3,---",
                                                 form),
                                     {.media = {zip}});
  CHECK(lines_of(input) == Lines{form + "/17.jpg|1|", "x/18.jpg|2||file_missing", "|3||no_photo_named"});
  CHECK(input.rows.at(0).file.read() == "face");
  CHECK(folder.lines("pid,photo\n1,https://example.invalid/original?media_file=me%2Fattachments%2Fa.jpg") ==
        Lines{"media/a.jpg|1|"});
}

TEST_CASE("a missing file is never replaced by another child's, and only regular files count") {
  const ExportFolder folder;
  folder.add({"p2/1.jpg", "photos/x/2.jpg"});
  REQUIRE(mkfifo((folder / "pipe.jpg").c_str(), S_IRWXU) == 0);
  fs::create_directory_symlink(folder.path(), folder / "loop");
  for (const RegisterRow& row :
       folder.read("photo,pid\np1/1.jpg,p1\n1.jpg,p1\nphotos/y/2.jpg,p2\npipe.jpg,p2").rows) {
    CHECK(row.fault == RowFault::file_missing);
  }
}

TEST_CASE("a bare file name is never found in the folder of a child who is not in the table") {
  const ExportFolder folder;
  folder.add({"photos/p1/1.jpg", "photos/unlisted/2.jpg"});
  CHECK(folder.lines("photo,pid\n1.jpg,p1\n2.jpg,p1") ==
        Lines{"photos/p1/1.jpg|p1|", "2.jpg|p1||file_missing"});
}

TEST_CASE("CommCare's repeats join their forms by row numbers, within each export") {
  const ExportFolder folder;
  folder.add({"q1/a.jpg", "q1/b.jpg", "q1/c.jpg", "q2/a.jpg"});
  const std::string forms = "number,formid,form.pid,started_time\n";
  const std::string shots = "number,number__0,number__1,form.shots.photo\n";
  std::vector tables{
      folder.write("q1/Forms.csv", forms + "0,f0,7,2025-03-04 09:00:00\n1,f1,8,2025-03-05 09:00:00"),
      folder.write("q1/Repeat- shots.csv", shots + "0,0,0,a.jpg\n1.1,1,10,b.jpg\n2.0,2,0,c.jpg"),
      folder.write("q2/Repeat- shots.csv", "Number,NUMBER__0,NUMBER__1,Photo\n0.0,0.0,0.0,a.jpg"),
      folder.write("q2/Forms.csv", forms + "0,f2,9,2025-06-04 09:00:00")};
  CHECK(lines_of(read_register(tables, {})) ==
        Lines{"a.jpg|7|2025-03-04", "b.jpg|8|2025-03-05", "c.jpg|||no_parent_row", "a.jpg|9|2025-06-04"});
  CHECK_THROWS_WITH(read_register(std::vector{tables[1]}, {}), ContainsSubstring("the form's main table"));

  tables[3] = folder.write("q1/Forms (2).csv", read_file(tables[3]));
  CHECK_THROWS_WITH(read_register(tables, {}), ContainsSubstring("fit both"));
  folder.write("q1/Forms.csv", forms + "0,f0,7,2025-03-04\n0,f2,9,2025-06-04");
  CHECK_THROWS_WITH(read_register(std::span(tables).first(2), {}), ContainsSubstring("comes twice"));
}

TEST_CASE("a CommCare repeat inside a repeat takes its child from the one above") {
  const ExportFolder folder;
  const std::vector tables{
      folder.write("shots.csv", "number__0,number__1,number__2,photo\n0,1,0,a.jpg\n0,0,0,b.jpg"),
      folder.write("children.csv", "number__0,number__1,form.children.pid\n0,0,7\n0,1,8"),
      folder.write("Forms.csv", "number,started_time\n0,2025-03-04")};
  CHECK(lines_of(read_register(tables, {})) == Lines{"media/a.jpg|8|2025-03-04", "media/b.jpg|7|2025-03-04"});
}

TEST_CASE("a repeat's own id is not the child's") {
  const ExportFolder folder;
  const std::vector tables{folder.write("form.csv", "pid,KEY\n7,uuid:a"),
                           folder.write("form-shots.csv", "id,photo,PARENT_KEY\n1,a.jpg,uuid:a")};
  CHECK(lines_of(read_register(tables, {})) == Lines{"media/a.jpg|7|"});
}

TEST_CASE("an accent is the same whether it is composed or not") {
  const ExportFolder folder;
  folder.add({"media/e\u0301.jpg"});
  CHECK(folder.lines("photo,pid\n\u00E9.jpg,e\u0301") == Lines{"media/e\u0301.jpg|\u00E9|"});
}

TEST_CASE("several tables may name their columns differently, and none is skipped") {
  const ExportFolder folder;
  const fs::path first = folder.write("q1.csv", "photo,kid\na.jpg,1");
  const fs::path second = folder.write("q2.csv", "infant;image\n2;b.jpg");
  CHECK(lines_of(read_register(std::vector{first, second}, {.patient_column = {"kid", "infant"}})) ==
        Lines{"media/a.jpg|1|", "media/b.jpg|2|"});
  CHECK_THROWS_WITH(read_register(std::vector{first, second}, {.patient_column = {"kid"}}),
                    ContainsSubstring("q2.csv"));
}

TEST_CASE("a folder for each patient needs no table") {
  const ScratchFolder folder;
  for (const char* name : {"007/10.jpg", "007/2", "007/Thumbs.db", "007/.DS_Store", "7/2025-03-04/1.png",
                           "README", "stray.jpg"}) {
    folder.write(fs::path("photos") / name, "x");
  }
  CHECK(lines_of(read_register(std::vector{folder / "photos"}, {})) ==
        Lines{"007/2|007|", "007/10.jpg|007|", "7/2025-03-04/1.png|7|2025-03-04", "stray.jpg|||unusable_id"});

  const fs::path zip = write_zip(
      folder / "set.zip", {{"set/test/b/1.jpg", "x"}, {"set/train/a/1.jpg", "y"}, {"__MACOSX/set/x", ""}});
  const Register input = read_register(std::vector{zip}, {});
  CHECK(lines_of(input) == Lines{"set/test/b/1.jpg|b|", "set/train/a/1.jpg|a|"});
  CHECK(input.rows.at(0).given_split == Split::test);

  CHECK(input.warnings.empty());
  folder.write("sites/North/007/1.jpg", "x");
  CHECK_THAT(read_register(std::vector{folder / "sites"}, {}).warnings.at(0),
             ContainsSubstring("outer folder"));

  const ExportFolder unzipped;
  unzipped.write("form.csv", "photo,pid");
  CHECK_THROWS_WITH(read_register(std::vector{unzipped.path()}, {}), ContainsSubstring("form.csv"));
}

}  // namespace
}  // namespace clinicface::test
