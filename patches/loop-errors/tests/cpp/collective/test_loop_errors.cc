/**
 * Copyright 2027, XGBoost Contributors
 */
#include <gtest/gtest.h>

#include <chrono>   // for seconds, steady_clock
#include <cstdint>  // for int8_t, int32_t
#include <thread>   // for sleep_for

#include "../../../src/collective/loop.h"  // for Loop

namespace xgboost::collective {
namespace {
using namespace std::chrono_literals;  // NOLINT

// Which thread runs first decides whether a race shows, so each is run this often.
constexpr int kRepeats = 500;

struct Connection {
  Connection() {
    auto listener = TCPSocket::Create(SockDomain::kV4);
    std::int32_t port{0};
    SafeColl(listener.Bind("127.0.0.1", &port));
    SafeColl(listener.Listen());
    SafeColl(Connect("127.0.0.1", port, 1, 5s, &ours));
    SafeColl(ours.NonBlocking(true));
    theirs = listener.Accept();
  }
  Loop::Op Read() { return {Loop::Op::kRead, 0, &byte, 1, &ours, 0}; }

  TCPSocket ours, theirs;
  std::int8_t byte{0};
};

class LoopErrors : public ::testing::Test {
 protected:
  LoopErrors() { SafeColl(closed_.theirs.Close()); }

  Connection closed_;
};
}  // namespace

TEST_F(LoopErrors, TheCallThatWaitsForAFailedOpGetsItsError) {
  for (int i = 0; i < kRepeats; ++i) {
    Loop loop{5s};
    loop.Submit(closed_.Read());
    auto rc = loop.Block();
    ASSERT_FALSE(rc.OK()) << "in repeat " << i;
    ASSERT_NE(rc.Report().find("EOF"), std::string::npos);
  }
}

TEST_F(LoopErrors, AnOpSubmittedAfterAnUnreportedErrorIsAnswered) {
  for (int i = 0; i < kRepeats; ++i) {
    // A thread that has only just started takes the first op without being told to.
    Loop loop{5s};
    loop.Submit(closed_.Read());
    std::this_thread::sleep_for(200us);
    loop.Submit(closed_.Read());
    ASSERT_FALSE(loop.Block().OK()) << "in repeat " << i;
  }
}

TEST_F(LoopErrors, LaterOpsFailWithoutWaitingForTheirPeer) {
  Connection silent;
  Loop loop{5s};
  loop.Submit(closed_.Read());
  ASSERT_FALSE(loop.Block().OK());
  EXPECT_TRUE(loop.Block().OK()) << "Shutting down must not report the error again.";

  loop.Submit(silent.Read());
  auto rc = loop.Block();
  ASSERT_FALSE(rc.OK());
  EXPECT_NE(rc.Report().find("An earlier operation"), std::string::npos);
}

TEST_F(LoopErrors, StoppingReturnsAnErrorThatNobodyWaitedFor) {
  Loop loop{5s};
  loop.Submit(closed_.Read());
  EXPECT_FALSE(loop.Stop().OK());
}
}  // namespace xgboost::collective
