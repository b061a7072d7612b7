#include "clinicface/dataset/crop_store.h"

#include <catch2/catch_test_macros.hpp>

#include "clinicface/dataset/photo_table.h"
#include "support/files.h"
#include "support/formats.h"

namespace clinicface::test {
namespace {

void fill(CropStore& store, int count) {
  for (int i = 0; i < count; ++i) {
    Crop crop;
    crop.fill(static_cast<std::uint8_t>(i));
    store.add(std::to_string(i), crop, "-note, \"quoted\"");
  }
}

TEST_CASE("a store that was never flushed keeps its full packs") {
  const ScratchFolder folder;
  CropStore killed(folder.path());
  fill(killed, 300);
  const CropStore store(folder.path());
  REQUIRE(store.size() == 256);
  CHECK(store.find("255")->crop.back() == 255);
  CHECK(store.find("255")->note == "-note, \"quoted\"");
  CHECK(store.find("256") == nullptr);
}

TEST_CASE("retaining some crops removes the bytes of the others") {
  const ScratchFolder folder;
  CropStore store(folder.path());
  fill(store, 4);
  store.flush();
  folder.write("killed.crops.part", std::string(100, '\2'));
  store.retain({"1", "3"});
  CHECK((store.size() == 2 && store.find("3")->crop.front() == 3));
  for (const fs::path& path : fs::directory_iterator(folder.path())) {
    CHECK(read_file(path).find(std::string(100, '\2')) == std::string::npos);
  }
}

TEST_CASE("a damaged pack counts as missing") {
  const ScratchFolder folder;
  CropStore store(folder.path());
  fill(store, 2);
  store.flush();
  const fs::path pack = fs::directory_iterator(folder.path())->path();
  const std::string whole = read_file(pack);
  std::string flipped = whole;
  flipped[flipped.find("note")] = 'v';
  for (const std::string& damaged :
       {flipped, whole.substr(0, whole.size() - 1), whole.substr(0, 50), std::string()}) {
    write_file(pack, damaged);
    CHECK(CropStore(folder.path()).size() == 0);
  }
}

TEST_CASE("the photo table reads back as written, with no formula in it") {
  const ScratchFolder folder;
  const PhotoRecord kept{{"=a.jpg", "-007", make_date(2025, 3, 4), {}, {"North, far"}, "", "print", -0.5},
                         "",
                         Split::test,
                         "c.png",
                         {"-1.5"},
                         "key"};
  const std::string text = photo_table_csv({{"site"}, {"yaw"}, {kept, withdrawn_record()}});
  CHECK(text ==
        "photo,patient,date,status,reason,crop,site,given_split,attack,liveness,yaw,crop_key\n"
        "'=a.jpg,'-007,2025-03-04,kept,,c.png,\"North, far\",test,print,-0.5,-1.5,key\n"
        ",,,rejected,withdrawn,,,,,,,\n");
  CHECK(photo_table_csv(read_photo_table(folder.write("photos.csv", text))) == text);
  CHECK_THROWS_AS(photo_table_csv({{"status"}}), InputError);
}

TEST_CASE("a pack with a short index counts as missing, and a photo table out of order is refused") {
  const ScratchFolder folder;
  folder.write("whole.crops", crop_pack("a,1,note\n", 1));
  folder.write("short.crops", crop_pack("b\n", 1));
  CHECK(CropStore(folder.path()).size() == 1);
  CHECK_THROWS_AS(read_photo_table(folder.write("photos.csv", "crop_key,given_split\n")), InputError);
}

}  // namespace
}  // namespace clinicface::test
