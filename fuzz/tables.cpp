// Every table that people hand in, in any encoding, and the zips that hold them.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "clinicface/core/csv.h"
#include "clinicface/intake/embedding_file.h"
#include "clinicface/intake/pair_list.h"
#include "clinicface/intake/register.h"
#include "clinicface/intake/review_files.h"
#include "harness.h"
#include "support/zip.h"

namespace clinicface::fuzz {
namespace {

using namespace std::string_literals;
using Rows = std::vector<std::vector<std::string>>;

constexpr const char* form_id = "0a1b2c3d-0000-4000-8000-123456789abc";
constexpr const char* main_table = "start,child-pid,site,KEY,ReviewState\n2025-03-04,7,North,uuid:a,\n";
constexpr const char* repeat_table = "photo,PARENT_KEY,KEY\na.jpg,uuid:a,uuid:a/shots[1]\n";

fs::path table_file(std::string_view text) { return scratch().write("export/table.csv", text); }

void read_plain_csv(std::string_view text) {
  Rows rows;
  // A byte-order mark is dropped only at the start of a file, where the product puts a header.
  CsvWriter copy;
  copy.text("header").end_row();
  parse_csv(text, ',', "the text", [&](std::vector<std::string>& cells, std::size_t) {
    copy.texts(cells).end_row();
    rows.push_back(cells);
  });
  std::size_t last = 0;
  parse_csv(copy.str(), ',', "the copy", [&](std::vector<std::string>& cells, std::size_t row) {
    last = row;
    expect(row == 1 || std::ranges::equal(cells, rows.at(row - 2), {}, unguarded),
           "cells read back as they were written");
  });
  expect(last == rows.size() + 1, "rows read back as they were written");
}

Register read_export(const std::vector<fs::path>& inputs, const TableOptions& options = {}) {
  Register input = read_register(inputs, options, "");
  for (const RegisterRow& row : input.rows) {
    expect(row.sample.groups.size() == input.group_names.size(), "a row has a value for each group");
    expect(row.fault || (!row.sample.patient.empty() && !row.file.path.empty()),
           "a sound row has a patient and a file");
  }
  return input;
}

void read_zip(const fs::path& zip) {
  for (const RegisterRow& row : read_export({zip}).rows) {
    if (row.fault || !row.file.archive) continue;
    expect(row.file.read().size() == row.file.status().bytes, "an entry has its stated size");
  }
}

/// The first line names a photo, and the rest is a table beside it.
void read_entry_name(std::string_view text) {
  const std::size_t end = std::min(text.find_first_of("\n\0"s), text.size());
  std::map<std::string, std::string> files{{std::string(text.substr(0, end)) + ".jpg", "photo"}};
  if (end < text.size()) files["form.csv"] = text.substr(end + 1);
  read_zip(test::write_zip(scratch() / "named.zip", files));
}

void read_embeddings(std::string_view text) {
  const EmbeddingTable table = read_embedding_table(table_file(text), {}, WithoutSplit::half_validation);
  expect(table.embeddings.size() == table.samples.rows.size(), "each row has an embedding");
  for (std::size_t row = 0; row < table.embeddings.size(); ++row) {
    const std::span<const float> values = table.embeddings[row];
    expect(std::abs(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) - 1) < 1e-4,
           "an embedding has unit length");
    expect(table.samples.rows[row].groups.size() == table.samples.group_names.size(),
           "a row has a value for each group");
  }
}

void read_link_table(std::string_view text) {
  const std::vector<Link> links = read_links(table_file(text));
  const Identities identities(links, [](const std::string&) { return true; });
  for (const Link& link : links) {
    expect(link.relation != Relation::same || identities.child_of(link.a) == identities.child_of(link.b),
           "linked ids are one child");
  }
}

void read_pairs(std::string_view text) {
  const PairList list = read_pair_list(table_file(text), scratch() / "images");
  expect(!list.pairs.empty() && list.pairs.back().fold > 0, "a list has two folds");
  for (const ListedPair& pair : list.pairs)
    expect(std::max(pair.first, pair.second) < list.photos.size(), "a pair names listed photos");
}

std::vector<std::string> register_seeds() {
  return {
      "\xEF\xBB\xBFVisits;;\r\n\r\nPatient ID;Image;Date\r\n 007 ;Media\\A.JPG;14/03/2025\r\n=\"8\";b;\r\n",
      "pid\tphoto\t_uuid\t_validation_status\n#a\t#b\n1\tmy photo.jpg\tu1\n2\ta.jpg\tu2\tNot Approved\n",
      std::format("form.pid,form.photo\n1,https://example.invalid/{}/1.jpg\n"
                  "2,https://example.invalid/x?media_file=me%2Fa.jpg\n3,---\n",
                  form_id),
      "photo,pid,prev_pid,twin_id,split,attack,liveness,name\na.jpg,1,2,3,val,print,\"0,5\",Amina\n",
      ("photo,pid,confidence,left_eye_x,left_eye_y,right_eye_x,right_eye_y,nose_x,nose_y,left_mouth_x,"
       "left_mouth_y,right_mouth_x,right_mouth_y\na.jpg,1,0.9,1,1,5,1,3,3,2,5,4,5\n")};
}

std::vector<std::string> zip_seeds() {
  const fs::path zip = scratch() / "seed.zip";
  return {read_file(test::write_zip(
              zip, {{"f.csv", main_table}, {"f-shots.csv", repeat_table}, {"media/a.jpg", "a"}})),
          read_file(
              test::write_zip(zip, {{"set/test/b/1.jpg", "x"}, {"set/train/a/1.jpg", "y"}}, ZIP_CM_DEFLATE))};
}

}  // namespace

std::vector<Parser> make_parsers() {
  for (const std::string& name :
       {"export/media/a.jpg"s, "export/media/b.jpg"s, "export/u1/my_photo.jpg"s,
        std::format("export/A-photo-form_{}.jpg", form_id), "images/a/a_0001.jpg"s, "images/b/b_0001.jpg"s}) {
    scratch().write(name, name);
  }
  const fs::path parent = scratch().write("export/main.csv", main_table);
  const fs::path forms = scratch().write("export/forms.csv", "number,formid,form.pid\n0,f,7\n");
  return {
      {"CSV", {"a,b\r\n\"x,\"\"y\"\"\n\",\r=1, \"q\",'-2"}, read_plain_csv},
      {"register", register_seeds(), [](std::string_view text) { read_export({table_file(text)}); }},
      {"repeat table",
       {repeat_table},
       [parent](std::string_view text) { read_export({parent, table_file(text)}, {.groups = {"site"}}); }},
      {"numbered repeat",
       {"number,number__0,number__1,photo\n0.0,0,0,a.jpg\n"},
       [forms](std::string_view text) { read_export({forms, table_file(text)}); }},
      {"UTF-16",
       {"\xFF\xFEi\0d\0,\0i\0m\0g\0\n\0\xE9\0,\0b\0"s},
       [](std::string_view text) { read_export({table_file(text)}, {.encoding = "UTF-16"}); }},
      {"zip", zip_seeds(),
       [](std::string_view bytes) { read_zip(scratch().write("zips/given.zip", bytes)); }},
      {"name in a zip", {"007/2025-03-04/1", "media\\7/a\nphoto,pid\na.jpg,7\n"}, read_entry_name},
      {"embeddings",
       {"photo,patient,date,split,site,twin_set,attack,liveness,e0,e1\na,1,2025-03-14,test,N,t,print,0.5,3,"
        "4\n"
        "b,2,,val,n,,,,-1,0\n",
        "pid;embedding\n1;[0.6, 0.8]\n2;[-1.  0.]\n2;[-1.  0.]\n"},
       read_embeddings},
      {"links",
       {"patient_a,patient_b,relation\n1,2,same\n2,3,twins\n1,4,different\n5,6,\n"},
       read_link_table},
      {"corrections",
       {"photo,patient,action,face\na.jpg,1,drop,\nb.jpg,,keep,2\nc.jpg,,keep,central\n"},
       [](std::string_view text) { corrections_csv(read_corrections(table_file(text))); }},
      {"pairs", {"2\t1\na\t1\t1\na\t1\tb\t1\nb 1 1\nb 1 a 1\n"}, read_pairs}};
}

}  // namespace clinicface::fuzz
