// A map that keeps the most recently used values within a budget of weight.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

namespace knoll::server {

/// Safe to share between threads. A value outlives its eviction for as long as it is in use.
template <typename T>
class Lru {
 public:
  struct Usage {
    std::size_t bytes = 0;
    std::size_t entries = 0;
    std::size_t evictions = 0;
  };

  explicit Lru(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// Null if absent. Finding a value makes it the most recently used.
  std::shared_ptr<const T> find(std::string_view key) {
    const std::lock_guard lock(mutex_);
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  /// Does nothing if the key is present, or if the value alone would pass the budget.
  void insert(std::string_view key, std::shared_ptr<const T> value, std::size_t value_bytes) {
    const std::size_t bytes = value_bytes + key.size() + bookkeeping_bytes;
    if (bytes > budget_bytes_) return;
    std::list<Entry> evicted;  // freed after the lock is released
    const std::lock_guard lock(mutex_);
    if (index_.contains(key)) return;
    while (bytes_ + bytes > budget_bytes_) {
      bytes_ -= entries_.back().bytes;
      index_.erase(entries_.back().key);
      evicted.splice(evicted.begin(), entries_, std::prev(entries_.end()));
      ++evictions_;
    }
    entries_.push_front({std::string(key), std::move(value), bytes});
    index_.emplace(entries_.front().key, entries_.begin());
    bytes_ += bytes;
  }

  Usage usage() const {
    const std::lock_guard lock(mutex_);
    return {bytes_, entries_.size(), evictions_};
  }

 private:
  /// A list node, a hash node, a shared_ptr's control block and malloc's headers.
  static constexpr std::size_t bookkeeping_bytes = 256;

  struct Entry {
    std::string key;
    std::shared_ptr<const T> value;
    std::size_t bytes;
  };

  const std::size_t budget_bytes_;
  mutable std::mutex mutex_;
  std::list<Entry> entries_;  ///< most recently used first
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> index_;
  std::size_t bytes_ = 0;
  std::size_t evictions_ = 0;
};

}  // namespace knoll::server
