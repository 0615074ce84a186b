// The real program, run as a user would run it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_dir.hpp"

namespace knoll::test {

using Arguments = std::vector<std::string>;

struct Launch {
  std::vector<std::string> environment = {};  ///< NAME=value; other KNOLL_* settings are removed
  int max_descriptors = 0;
  std::string stdout_path = {};  ///< in place of a file that out() reads
};

class Process {
 public:
  explicit Process(const Arguments& arguments, const Launch& launch = {});
  /// Kills it if it still runs.
  ~Process();

  int pid() const { return pid_; }
  void signal(int number) const;
  bool is_running();
  /// The exit status, or 128 plus the signal that ended it.
  int wait();
  std::string out() const { return read_bytes(files_ / "out"); }
  std::string err() const { return read_bytes(files_ / "err"); }

 private:
  bool reap(int options);

  TempDir files_;
  int pid_;
  std::optional<int> status_;
};

struct Run {
  int status;
  std::string out;
  std::string err;
};

Run run_knoll(const Arguments& arguments, const Launch& launch = {});

/// Polls until the condition holds; false after a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace knoll::test
