#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <catch2/generators/catch_generators.hpp>
#include <thread>

#include "grince/datasets/load.h"
#include "support/files.h"

namespace grince::test {
namespace {

/// Answers one request on loopback with fixed bytes. Without any it holds its port and refuses to connect.
class Server {
 public:
  explicit Server(const std::string& response) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size);
    url = fmt::format("http://127.0.0.1:{}/sets", ntohs(address.sin_port));
    setenv("no_proxy", "127.0.0.1", 1);
    if (response.empty()) return;
    listen(socket_, 1);
    thread_ = std::thread([this, response] { serve(response); });
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    request();
    close(socket_);
  }

  const std::string& request() {
    if (thread_.joinable()) thread_.join();
    return request_;
  }

  std::string url;

 private:
  void serve(const std::string& response) {
    pollfd waiting{socket_, POLLIN, 0};
    if (poll(&waiting, 1, 20'000) != 1) return;
    const int client = accept(socket_, nullptr, nullptr);
    std::array<char, 4096> buffer{};
    if (read(client, buffer.data(), buffer.size() - 1) > 0 &&
        write(client, response.data(), response.size()) > 0)
      request_ = buffer.data();
    close(client);
  }

  int socket_;
  std::thread thread_;
  std::string request_;
};

[[maybe_unused]] std::string reply(const std::string& body, std::size_t promised, int status = 200) {
  return fmt::format("HTTP/1.1 {} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}", status, promised,
                     body);
}

LoadOptions options_for(const Scratch& folder, const Server& server) {
  return {.download = true,
          .data_folder = folder / "data",
          .cache_folder = folder / "cache",
          .base_url = server.url};
}

}  // namespace

TEST_CASE("a name is looked up in the data folder before the cache") {
  Files other = toy_files();
  other["TOY_graph_labels.txt"] = "3\n4\n";
  const Scratch folder(Files{{"data/TOY.zip", zip(toy_files())}, {"cache/TOY.zip", zip(other)}});
  CHECK(load_dataset("TOY", options_for(folder, Server(""))).labels() == std::vector{-1, 1});
}

TEST_CASE("offline, or without leave to download, the error says where to put the file") {
  const Scratch folder;
  const Server refusing("");
  LoadOptions options = options_for(folder, refusing);
  CHECK_THROWS_WITH(load_dataset("TOY", options),
                    ContainsSubstring("download failed") && ContainsSubstring(folder / "cache/TOY.zip"));
  options.download = false;
  CHECK_THROWS_WITH(load_dataset("TOY", options),
                    ContainsSubstring("downloads are off") && ContainsSubstring(folder / "cache/TOY.zip"));
  CHECK_THROWS_WITH(load_dataset("../TOY", options), "../TOY: no such file or folder");
}

#ifdef GRINCE_WITH_DOWNLOADS

TEST_CASE("a download reports its progress, and is then served from the cache") {
  const Scratch folder;
  const std::string archive = zip(toy_files());
  Server server(reply(archive, archive.size()));
  LoadOptions options = options_for(folder, server);
  std::pair<std::int64_t, std::int64_t> last;
  options.on_download = [&](std::int64_t received, std::int64_t total) { last = {received, total}; };
  CHECK(load_dataset("TOY", options).size() == 2);
  CHECK_THAT(server.request(), ContainsSubstring("GET /sets/TOY.zip "));
  CHECK(last == std::pair<std::int64_t, std::int64_t>(archive.size(), archive.size()));
  CHECK(folder.list() == std::vector<std::string>{"cache/TOY.zip"});
  CHECK(load_dataset("TOY", options_for(folder, Server(""))).size() == 2);
}

TEST_CASE("a broken download leaves nothing in the cache") {
  const std::string archive = zip(toy_files());
  const std::string response =
      GENERATE_COPY(reply(archive.substr(0, 100), archive.size()), reply("gone", 4, 404), reply("<html>", 6));
  const Scratch folder;
  const Server server(response);
  CHECK_THROWS_WITH(load_dataset("TOY", options_for(folder, server)), ContainsSubstring("/sets/TOY.zip"));
  CHECK(folder.list().empty());
}

TEST_CASE("the command line downloads a name") {
  const std::string archive = zip(toy_files());
  const Server server(reply(archive, archive.size()));
  const Outcome outcome = run({"info", "TOY", "--json", "--base-url", server.url});
  CHECK_THAT(outcome.out, ContainsSubstring("\"graphs\":2"));
  CHECK_THAT(outcome.err, ContainsSubstring("downloading TOY"));
}

#endif

}  // namespace grince::test
