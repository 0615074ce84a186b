#include "tests/support/server.hpp"

#include <gtest/gtest.h>

#include <csignal>

namespace knoll::test {
namespace {

Arguments serve_arguments(Arguments flags) {
  flags.insert(flags.begin(), {"serve", "--port", "0"});
  return flags;
}

}  // namespace

Server::Server(const Arguments& flags, const Launch& launch)
    : Process(serve_arguments(flags), launch) {
  eventually([&] { return (port_ = announced_port(out())) != 0 || !is_running(); });
  if (port_ == 0) throw std::runtime_error("the server did not start: " + err());
}

Server::~Server() {
  signal(SIGTERM);
  const int status = wait();
  EXPECT_TRUE(status == 0 || was_abandoned_) << "exit status " << status << '\n' << err();
  EXPECT_EQ(err().find("Sanitizer"), std::string::npos) << err();
}

double Server::metric(const std::string& series) const {
  const std::string text = get("/metrics").body;
  const std::size_t start = text.find('\n' + series + ' ');
  return start == std::string::npos ? 0 : std::stod(text.substr(start + series.size() + 2));
}

void Server::abandon() {
  was_abandoned_ = is_running();
  signal(SIGKILL);
  wait();
}

int announced_port(const std::string& output) {
  const std::size_t end = output.find('\n');
  return end == std::string::npos ? 0 : std::stoi(output.substr(output.rfind(':', end) + 1));
}

}  // namespace knoll::test
