// What a render gives, whether it worked or not.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "server/routing/route.hpp"

namespace knoll::server {

struct Content {
  int status = 200;
  std::string headers;  ///< whole lines, Content-Type among them
  std::string body;
  mutable std::atomic<unsigned> hits = 0;
};

using ContentPtr = std::shared_ptr<const Content>;

/// Appends one header line. Control characters in the value become spaces.
void add_header(std::string& lines, std::string_view name, std::string_view value);

/// Runs the plan's render, and codes the result as gzip or not.
ContentPtr render_content(const Plan& plan, bool as_gzip, const terrain::Call& call = {});

/// RFC 9457 problem details.
ContentPtr problem_content(int status, std::string_view detail,
                           std::span<const params::Fault> faults = {});

/// The problem for the exception being handled.
ContentPtr current_problem();

std::string_view reason_phrase(int status);

}  // namespace knoll::server
