#include "datasets/download.h"

#include "base/fail.h"

#ifndef GRINCE_WITH_DOWNLOADS

std::string grince::download(const std::string& /*url*/, const LoadOptions& /*options*/) {
  fail("this build has downloads switched off");
}

#else

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>

namespace grince {
namespace {

constexpr curl_off_t max_download_bytes = curl_off_t{4} << 30;
constexpr long patience_seconds = 30;

struct Transfer {
  CURL* handle;
  const LoadOptions& options;
  std::string body = {};
  std::exception_ptr error = {};  // must not unwind through libcurl
};

std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
  auto& transfer = *static_cast<Transfer*>(context);
  try {
    transfer.body.append(bytes, size);
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (transfer.options.on_download)
      transfer.options.on_download(std::ssize(transfer.body), total < 0 ? 0 : total);
    return size;
  } catch (...) {
    transfer.error = std::current_exception();
    return 0;
  }
}

}  // namespace

std::string download(const std::string& url, const LoadOptions& options) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) fail("libcurl did not start");
  CURL* curl = handle.get();
  Transfer transfer{.handle = curl, .options = options};
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience_seconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience_seconds);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, max_download_bytes);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  const CURLcode status = curl_easy_perform(curl);
  if (transfer.error) std::rethrow_exception(transfer.error);
  if (status != CURLE_OK) fail("{}", cause[0] != 0 ? cause.data() : curl_easy_strerror(status));
  return std::move(transfer.body);
}

}  // namespace grince

#endif
