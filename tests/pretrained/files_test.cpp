#include "clinicface/pretrained/files.h"

#include <array>
#include <cstdlib>
#include <thread>

#include <arpa/inet.h>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clinicface/core/files.h"
#include "clinicface/core/fingerprint.h"
#include "support/files.h"

namespace clinicface {
namespace {

using Catch::Matchers::ContainsSubstring;

Publication published_in(const test::ScratchFolder& folder) {
  return {.file_name = "net.pt",
          .address = "file://" + (folder / "published").string(),
          .sha256 = sha256("weights"),
          .bytes = 7,
          .converted_prefix = "net"};
}

TEST_CASE("A download with the right hash is kept and then found") {
  const test::ScratchFolder folder;
  folder.write("published", "weights");
  const std::vector folders{folder / "chosen", folder / "cache"};
  CHECK_FALSE(locate(published_in(folder), folders));
  const fs::path path = download(published_in(folder), folders[1]);
  CHECK(read_file(path) == "weights");
  CHECK(locate(published_in(folder), folders) == path);

  const fs::path converted = folder.write("chosen/net-fp16.safetensors", "");
  CHECK(locate(published_in(folder), folders) == converted);
  folder.write("chosen/net.pt", "damaged");
  CHECK_THROWS_WITH(locate(published_in(folder), folders), ContainsSubstring("SHA-256"));
}

TEST_CASE("A failed download leaves nothing, and gives the address and the folder") {
  const test::ScratchFolder folder;
  const std::string served = GENERATE("", "weig", "Weights", "weights and more");
  if (!served.empty()) folder.write("published", served);
  const Publication publication = published_in(folder);
  CHECK_THROWS_WITH(download(publication, folder / "cache"),
                    ContainsSubstring(publication.address) && ContainsSubstring((folder / "cache").string()));
  CHECK_FALSE(fs::exists(folder / "cache/net.pt"));
}

TEST_CASE("A download that the server cuts off leaves nothing, and says so") {
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in place{};
  place.sin_family = AF_INET;
  place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof place;
  REQUIRE(bind(server, reinterpret_cast<sockaddr*>(&place), size) == 0);
  REQUIRE(listen(server, 1) == 0);
  getsockname(server, reinterpret_cast<sockaddr*>(&place), &size);
  std::thread half_answer([server] {
    pollfd waiting{server, POLLIN, 0};
    if (poll(&waiting, 1, 60'000) < 1) return;
    const int client = accept(server, nullptr, nullptr);
    std::array<char, 4096> request{};
    recv(client, request.data(), request.size(), 0);
    constexpr std::string_view answer = "HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nweig";
    send(client, answer.data(), answer.size(), 0);
    close(client);
  });

  const test::ScratchFolder folder;
  Publication publication = published_in(folder);
  publication.address = "http://127.0.0.1:" + std::to_string(ntohs(place.sin_port));
  setenv("no_proxy", "127.0.0.1", 1);
  CHECK_THROWS_WITH(download(publication, folder.path()), ContainsSubstring("partial file"));
  CHECK(fs::is_empty(folder.path()));
  half_answer.join();
  close(server);
}

}  // namespace
}  // namespace clinicface
