#include "../../src/gallery/encoding.h"

#include <catch2/catch_test_macros.hpp>

namespace clinicface::gallery {
namespace {

TEST_CASE("a record that claims more than it holds, or an unknown hold, is bad input") {
  using Photos = std::vector<GalleryPhoto>;
  const std::string bytes = encode(Photos{{.hold = Hold::filed_under_another_patient}});
  CHECK(decode<Photos>(bytes).at(0).hold == Hold::filed_under_another_patient);
  CHECK_THROWS_AS(decode<Photos>("\xFF\xFF\xFF\xFF" + bytes), InputError);
  CHECK_THROWS_AS(decode<Photos>(bytes.substr(0, 20)), InputError);
  CHECK_THROWS_AS(decode<Photos>(std::string(bytes).replace(bytes.find('\2'), 1, "\3")), InputError);
}

}  // namespace
}  // namespace clinicface::gallery
