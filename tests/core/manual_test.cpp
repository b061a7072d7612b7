#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "clinicface/core/files.h"
#include "clinicface/core/text.h"
#include "support/files.h"

namespace clinicface {
namespace {

/// The lines outside fenced code.
std::vector<std::string> prose_of(const fs::path& page) {
  std::istringstream text(read_file(page));
  std::vector<std::string> lines;
  bool in_code = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) in_code = !in_code;
    if (!in_code) lines.push_back(line);
  }
  return lines;
}

/// As GitHub makes them from headings.
std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  for (const std::string& line : prose_of(page)) {
    if (!line.starts_with('#')) continue;
    std::string anchor = lower_case(line.substr(line.find(' ') + 1));
    std::ranges::replace(anchor, ' ', '-');
    std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
    anchors.insert(anchor);
  }
  return anchors;
}

std::vector<std::string> relative_links_of(const fs::path& page) {
  std::vector<std::string> links;
  for (const std::string& line : prose_of(page)) {
    for (std::size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at + 1)) {
      const std::string link = line.substr(at + 2, line.find(')', at) - at - 2);
      if (link.find("://") == std::string::npos) links.push_back(link);
    }
  }
  return links;
}

TEST_CASE("Every link of the manual resolves, and the README lists every page") {
  const fs::path readme = test::source_file("README.md");
  std::vector pages{readme, test::source_file("CHANGELOG.md"), test::source_file("data/README.md")};
  for (const fs::path& page : fs::directory_iterator(test::source_file("docs"))) {
    if (page.extension() != ".md") continue;
    pages.push_back(page);
    INFO(page);
    CHECK(std::ranges::count(relative_links_of(readme), "docs/" + page.filename().string()) > 0);
  }
  for (const fs::path& page : pages) {
    for (const std::string& link : relative_links_of(page)) {
      INFO(page << " links to " << link);
      const std::size_t mark = link.find('#');
      const fs::path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
      REQUIRE(fs::exists(target));
      if (mark != std::string::npos) CHECK(anchors_of(target).contains(link.substr(mark + 1)));
    }
  }
}

}  // namespace
}  // namespace clinicface
