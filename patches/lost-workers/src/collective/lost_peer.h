/**
 * Copyright 2027, XGBoost Contributors
 * \file lost_peer.h
 * \brief Ways not to wait for a worker that died while the group was forming.
 */
#pragma once

#include <chrono>  // for seconds
#include <string>  // for to_string

#include "comm.h"                           // for Comm
#include "xgboost/collective/poll_utils.h"  // for PollHelper
#include "xgboost/collective/result.h"      // for Result, Success
#include "xgboost/collective/socket.h"      // for TCPSocket

namespace xgboost::collective {
/** @brief Wait until there is something to read or accept, or the other end has closed. */
[[nodiscard]] inline Result AwaitInput(TCPSocket const& socket, std::chrono::seconds timeout) {
  rabit::utils::PollHelper poll;
  poll.WatchRead(socket);
  return poll.Poll(timeout, /*check_error=*/false);
}

/** @brief Whether a peer that has nothing more to send has closed its end. */
[[nodiscard]] inline bool HasHungUp(TCPSocket const& socket) {
  return AwaitInput(socket, std::chrono::seconds{0}).OK();
}

/**
 * @brief Wait for a peer to connect, until the timeout or until the tracker has been stopped.
 *
 * Whoever runs the job may know that the peer is dead, and stopping the tracker is how it says so.
 */
[[nodiscard]] inline Result AwaitPeer(Comm const& comm, TCPSocket const& listener) {
  constexpr std::chrono::seconds kPatience{3};
  auto left = comm.Timeout();
  for (; left > kPatience; left -= kPatience) {
    if (AwaitInput(listener, kPatience).OK()) {
      return Success();
    }
    auto rc = comm.LogTracker("Rank " + std::to_string(comm.Rank()) + " is waiting for a peer.");
    if (!rc.OK()) {
      return rc;
    }
  }
  return AwaitInput(listener, left);
}
}  // namespace xgboost::collective
