/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <chrono>   // for seconds
#include <cstdint>  // for int8_t, int32_t
#include <future>   // for async, future
#include <memory>   // for unique_ptr
#include <string>   // for string

#include "../../../src/collective/comm.h"      // for RabitComm
#include "../../../src/collective/protocol.h"  // for Magic, Connect, Start
#include "../../../src/collective/tracker.h"   // for RabitTracker

namespace xgboost::collective {
namespace {
using namespace std::chrono_literals;  // NOLINT

constexpr char kHost[] = "127.0.0.1";

Json TwoWorkers() {
  Json config{Object{}};
  config["host"] = String{kHost};
  config["n_workers"] = Integer{2};
  return config;
}

class LostWorkers : public ::testing::Test {
 protected:
  LostWorkers() : tracker_{TwoWorkers()}, done_{tracker_.Run()} {
    SafeColl(tracker_.WaitUntilReady());
  }
  ~LostWorkers() override { SafeColl(tracker_.Stop()); }

  std::unique_ptr<RabitComm> Join(std::chrono::seconds timeout, std::int32_t retry = 1) {
    return std::make_unique<RabitComm>(kHost, tracker_.Port(), timeout, retry, "", "", 0);
  }

  // Tell the tracker that a worker listens, as a real one does, but then do nothing more.
  TCPSocket Announce() {
    std::int32_t port{0}, world{0};
    SafeColl(listener_.Bind(kHost, &port));
    SafeColl(listener_.Listen());
    TCPSocket socket;
    SafeColl(Connect(kHost, tracker_.Port(), 1, 5s, &socket));
    SafeColl(proto::Magic{}.Verify(&socket));
    SafeColl(proto::Connect{}.WorkerSend(&socket, -1, 0, "lost"));
    SafeColl(proto::Start{}.WorkerSend(port, &socket, port));
    SafeColl(proto::Start{}.WorkerRecv(&socket, &world));
    return socket;
  }

  RabitTracker tracker_;
  std::future<Result> done_;
  TCPSocket listener_{TCPSocket::Create(SockDomain::kV4)};
};
}  // namespace

TEST_F(LostWorkers, OneThatLeavesBeforeAllHaveJoinedFailsTheRestAtOnce) {
  SafeColl(Announce().Close());
  EXPECT_THROW(Join(3600s), dmlc::Error);
  auto rc = done_.get();
  ASSERT_FALSE(rc.OK());
  EXPECT_NE(rc.Report().find("The worker lost at 127.0.0.1 left"), std::string::npos);
}

TEST_F(LostWorkers, OneThatNeverConnectsToItsNeighbourTimesItOut) {
  auto silent = Announce();
  EXPECT_THROW(Join(1s), dmlc::Error);
}

TEST_F(LostWorkers, StoppingTheTrackerFreesAWorkerThatWaitsForItsNeighbour) {
  auto silent = Announce();
  auto joining = std::async(std::launch::async, [&] { return Join(3600s); });
  auto from_neighbour = listener_.Accept();
  SafeColl(tracker_.Stop());
  EXPECT_THROW(joining.get(), dmlc::Error);
}

TEST_F(LostWorkers, ShuttingDownFreesThePeersEvenIfTheTrackerHasGone) {
  auto joining = std::async(std::launch::async, [&] { return Join(3600s); });
  auto healthy = Join(3600s);
  auto failed = joining.get();
  SafeColl(tracker_.Stop());
  done_.wait();

  EXPECT_FALSE(failed->Shutdown().OK());
  EXPECT_FALSE(failed->IsDistributed());
  std::int8_t byte{0};
  SafeColl(healthy->Chan(1 - healthy->Rank())->RecvAll(&byte, 1));
  EXPECT_FALSE(healthy->Block().OK());
  EXPECT_FALSE(healthy->Shutdown().OK());
}
}  // namespace xgboost::collective
