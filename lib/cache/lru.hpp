// A map that keeps the most recently used values within a budget of bytes.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "cache/stopped.hpp"

namespace knoll::cache {

/// Safe to share between threads. A value outlives its eviction for as long as someone uses it,
/// and counts against the budget until they let go.
template <typename T>
class Lru {
 public:
  using Pointer = std::shared_ptr<const T>;

  struct Usage {
    std::size_t bytes = 0;  ///< with the evicted values that are still in use
    std::size_t entries = 0;
    std::size_t evictions = 0;
  };

  /// A value, and the memory behind it.
  struct Weighed {
    Pointer value;
    std::size_t bytes;
  };

  explicit Lru(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  /// Null if absent. Finding a value makes it the most recently used.
  Pointer find(std::string_view key) {
    const std::lock_guard lock(mutex_);
    return touch(key);
  }

  /// Does nothing if the key is present, or if the value alone would pass the budget.
  void insert(std::string_view key, Pointer value, std::size_t value_bytes) {
    const std::size_t bytes = charge(key, value_bytes);
    Entries freed;  // destroyed after the lock is released
    const std::lock_guard lock(mutex_);
    if (bytes <= budget_bytes_) store({std::string(key), std::move(value), bytes}, freed);
  }

  /// Like insert(), but it first evicts any value that the key has.
  void replace(std::string_view key, Pointer value, std::size_t value_bytes) {
    const std::size_t bytes = charge(key, value_bytes);
    Entries freed;
    const std::lock_guard lock(mutex_);
    if (const auto old = index_.extract(key)) release(old.mapped(), freed);
    if (bytes <= budget_bytes_) store({std::string(key), std::move(value), bytes}, freed);
  }

  /// Calls work() once nobody else is working on `key` or making it, and holds them off meanwhile.
  /// Throws Stopped if `stop` fires during the wait.
  template <typename Work>
  void take_turn(const std::string& key, const std::stop_token& stop, const Work& work) {
    std::unique_lock lock(mutex_);
    if (!made_.wait(lock, stop, [&] { return !making_.contains(key); })) throw Stopped();
    const Claim claim(*this, key, lock);
    lock.unlock();
    work();
  }

  /// The value under `key`, from make() if it is absent. Callers that ask together share one call
  /// of make(). If that throws, nothing is kept and a waiting caller takes over. A value too large
  /// to keep is still shared while it is in use. Throws Stopped if `stop` fires during a wait.
  template <typename Make>
  Pointer get_or_make(const std::string& key, const std::stop_token& stop, const Make& make) {
    std::unique_lock lock(mutex_);
    if (!made_.wait(lock, stop, [&] { return !making_.contains(key); })) throw Stopped();
    if (Pointer known = touch(key)) return known;
    if (Pointer lent = still_in_use(key)) return lent;
    Entries freed;
    const Claim claim(*this, key, lock);
    lock.unlock();
    const Weighed made = make();
    lock.lock();
    store({key, made.value, charge(key, made.bytes)}, freed);
    return made.value;
  }

  void set_budget(std::size_t budget_bytes) {
    Entries freed;
    const std::lock_guard lock(mutex_);
    budget_bytes_ = budget_bytes;
    make_room(0, freed);
  }

  Usage usage() const {
    const std::lock_guard lock(mutex_);
    forget_unused();
    return {bytes_, entries_.size(), evictions_};
  }

 private:
  /// A list node, a hash node, a shared_ptr's control block and malloc's headers.
  static constexpr std::size_t bookkeeping_bytes = 256;

  struct Entry {
    std::string key;
    Pointer value;
    std::size_t bytes;
  };
  using Entries = std::list<Entry>;

  /// A value that is no longer stored, and that someone held when it went.
  struct Lent {
    std::weak_ptr<const T> value;
    std::size_t bytes;
  };

  /// Marks a key as being made. It leaves the lock released.
  class Claim {
   public:
    Claim(Lru& lru, const std::string& key, std::unique_lock<std::mutex>& lock)
        : lru_(lru), key_(key), lock_(lock) {
      lru.making_.insert(key);
    }
    Claim(const Claim&) = delete;
    ~Claim() {
      if (!lock_.owns_lock()) lock_.lock();
      lru_.making_.erase(key_);
      lock_.unlock();
      lru_.made_.notify_all();
    }

   private:
    Lru& lru_;
    const std::string& key_;
    std::unique_lock<std::mutex>& lock_;
  };

  static std::size_t charge(std::string_view key, std::size_t value_bytes) {
    return value_bytes + key.size() + bookkeeping_bytes;
  }

  Pointer touch(std::string_view key) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->value;
  }

  Pointer still_in_use(const std::string& key) const {
    for (auto [lent, end] = lent_.equal_range(key); lent != end; ++lent) {
      if (Pointer value = lent->second.value.lock()) return value;
    }
    return nullptr;
  }

  void store(Entry entry, Entries& freed) {
    if (index_.contains(entry.key)) return;
    const bool fits = entry.bytes <= budget_bytes_ && make_room(entry.bytes, freed);
    bytes_ += entry.bytes;
    entries_.push_front(std::move(entry));
    if (!fits) return release(entries_.begin(), freed);
    index_.emplace(entries_.front().key, entries_.begin());
  }

  /// False if the values that are in use leave too little.
  bool make_room(std::size_t bytes, Entries& freed) {
    if (bytes_ + bytes > budget_bytes_) forget_unused();
    while (bytes_ + bytes > budget_bytes_ && !entries_.empty()) {
      index_.erase(entries_.back().key);
      release(std::prev(entries_.end()), freed);
      ++evictions_;
    }
    return bytes_ + bytes <= budget_bytes_;
  }

  void release(typename Entries::iterator entry, Entries& freed) {
    if (entry->value.use_count() > 1) {
      if (bytes_ > budget_bytes_) forget_unused();
      lent_.emplace(entry->key, Lent{entry->value, entry->bytes});
    } else {
      bytes_ -= entry->bytes;
    }
    freed.splice(freed.begin(), entries_, entry);
  }

  void forget_unused() const {
    std::erase_if(lent_, [this](const auto& lent) {
      if (!lent.second.value.expired()) return false;
      bytes_ -= lent.second.bytes;
      return true;
    });
  }

  mutable std::mutex mutex_;
  std::condition_variable_any made_;
  std::size_t budget_bytes_;
  Entries entries_;  ///< most recently used first
  std::unordered_map<std::string_view, typename Entries::iterator> index_;
  std::unordered_set<std::string> making_;
  mutable std::unordered_multimap<std::string, Lent> lent_;
  mutable std::size_t bytes_ = 0;
  std::size_t evictions_ = 0;
};

}  // namespace knoll::cache
