// The signals that ask a program to stop.
#pragma once

#include <csignal>

namespace catscan {

inline constexpr int StopSignals[] = {SIGINT, SIGTERM, SIGHUP};

/// While it lives, a request to stop waits.
class HeldSignals {
public:
  HeldSignals() {
    sigset_t Stops;
    sigemptyset(&Stops);
    for (int Signal : StopSignals)
      sigaddset(&Stops, Signal);
    pthread_sigmask(SIG_BLOCK, &Stops, &Before);
  }
  HeldSignals(const HeldSignals &) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

private:
  sigset_t Before = {};
};

} // namespace catscan
