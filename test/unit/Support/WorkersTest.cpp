#include "Support/Workers.h"
#include "Testing.h"

#include <csignal>
#include <thread>
#include <unistd.h>

namespace catscan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> outcomes(size_t Count, WorkerLimits Limits,
                                  llvm::function_ref<std::string(size_t)> Work) {
  std::vector<std::string> Results(Count);
  EXPECT_EQ(runInWorkers(Count, Limits, Work,
                         [&](size_t Job, Expected<std::string> Reply) {
                           Results[Job] += Reply ? *Reply : llvm::toString(Reply.takeError());
                         }),
            0);
  return Results;
}

TEST(Workers, CarryLargeAndEmptyReplies) {
  auto Work = [](size_t Job) { return std::string(Job * 500000, 'x'); };
  EXPECT_THAT(outcomes(3, {2}, Work), ElementsAre(Work(0), Work(1), Work(2)));
}

TEST(Workers, AKilledOrStalledWorkerFailsOnlyItsJob) {
  auto Work = [](size_t Job) {
    if (Job == 1 || Job == 2)
      std::raise(Job == 1 ? SIGKILL : SIGSTOP);
    if (Job == 3)
      _exit(7);
    return std::string("done");
  };
  EXPECT_THAT(outcomes(5, {1, std::chrono::seconds(2)}, Work),
              ElementsAre("done", HasSubstr("crashed"), HasSubstr("did not finish"),
                          HasSubstr("status 7"), "done"));
}

TEST(Workers, TimeInWhichTheCallerIsSuspendedDoesNotCount) {
  std::string Replies;
  runInWorkers(
      2, {1, std::chrono::seconds(2)},
      [](size_t Job) {
        std::this_thread::sleep_for(std::chrono::milliseconds(Job * 2500));
        return std::to_string(Job);
      },
      [&](size_t Job, Expected<std::string> Reply) {
        Replies += Reply ? *Reply : llvm::toString(Reply.takeError());
        std::this_thread::sleep_for(std::chrono::milliseconds(Job == 0 ? 2100 : 0));
      });
  EXPECT_EQ(Replies, "01");
}

} // namespace
} // namespace catscan
