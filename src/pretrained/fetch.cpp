#include "fetch.h"

#include <memory>

#include <curl/curl.h>

#include "clinicface/core/progress.h"

namespace clinicface {
namespace {

struct Transfer {
  std::size_t expected_bytes;
  Progress progress;
  std::string received;
};

std::size_t receive(const char* bytes, std::size_t /*always_one*/, std::size_t count, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  const std::size_t before = transfer.received.size();
  if (before + count > transfer.expected_bytes) return CURL_WRITEFUNC_ERROR;
  transfer.received.append(bytes, count);
  transfer.progress.advance((before + count) / 1000 - before / 1000);
  return count;
}

}  // namespace

Fetched fetch(const std::string& address, std::size_t expected_bytes) {
  Transfer transfer{expected_bytes, Progress("download", expected_bytes / 1000, "kB")};
  constexpr long patience_seconds = 30;
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  curl_easy_setopt(curl.get(), CURLOPT_URL, address.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_REDIR_PROTOCOLS_STR, "https");
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, patience_seconds);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, patience_seconds);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &transfer);
  const CURLcode result = curl_easy_perform(curl.get());
  const bool answered = result == CURLE_OK || result == CURLE_WRITE_ERROR;
  return {std::move(transfer.received), answered ? "" : curl_easy_strerror(result)};
}

}  // namespace clinicface
