#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace knoll::test {
namespace {

std::vector<char*> pointers(std::vector<std::string>& texts) {
  std::vector<char*> result(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) result[i] = texts[i].data();
  return result;
}

}  // namespace

Process::Process(const Arguments& arguments, const Launch& launch) {
  // The variable lets these tests drive another build, such as one with sanitizers.
  const char* program = std::getenv("KNOLL_PROGRAM");
  Arguments words{program != nullptr ? program : KNOLL_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<std::string> variables = launch.environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("KNOLL_")) variables.emplace_back(*variable);
  }
  const std::vector<char*> argv = pointers(words);
  const std::vector<char*> envp = pointers(variables);
  const std::string out = launch.stdout_path.empty() ? files_ / "out" : launch.stdout_path;
  const std::string err = files_ / "err";
  const auto descriptors = static_cast<rlim_t>(launch.max_descriptors);
  const rlimit limit{descriptors, descriptors};

  pid_ = fork();
  if (pid_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(out.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
  if (descriptors > 0) setrlimit(RLIMIT_NOFILE, &limit);
  execve(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (pid_ > 0 && !status_) kill(pid_, number);
}

bool Process::reap(int options) {
  if (int status = 0; !status_ && waitpid(pid_, &status, options) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

bool Process::is_running() { return !reap(WNOHANG); }

int Process::wait() {
  reap(0);
  return status_.value_or(-1);
}

Run run_knoll(const Arguments& arguments, const Launch& launch) {
  Process process(arguments, launch);
  const int status = process.wait();
  return {status, process.out(), process.err()};
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace knoll::test
