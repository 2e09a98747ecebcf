#include "Extract/MachO/Isolation.h"

#include "Extract/MachO/Memory.h"
#include "Store/Encoding.h"
#include "Support/Workers.h"

#include <csignal>

namespace catscan::macho {
namespace {

constexpr std::chrono::seconds Timeout{60};

struct Reply {
  Binary Read;
  std::string Fault;

  CATSCAN_RECORD(Reply, Read, Fault);
};

Reply unpack(Expected<std::string> Bytes) {
  if (!Bytes && !Bytes.errorIsA<WorkerDied>() && !Bytes.errorIsA<WorkerStalled>())
    return {.Fault = llvm::toString(Bytes.takeError())};
  Expected<Reply> Got = Bytes ? decode<Reply>("reply", *Bytes) : Bytes.takeError();
  if (!Got)
    return {.Fault = Memory::damage(llvm::toString(Got.takeError()))};
  return std::move(*Got);
}

} // namespace

Error readIsolated(size_t Count, llvm::function_ref<Expected<Binary>(size_t)> Read,
                   std::vector<Binary> &Into) {
  // The worker and its successors have copies of this, and so read no further after a fault.
  std::string Fault;
  auto Work = [&](size_t Job) {
    Binary Result;
    if (Fault.empty())
      Fault = llvm::toString(Read(Job).moveInto(Result));
    return encode("reply", Reply{std::move(Result), Fault});
  };
  auto Done = [&](size_t, Expected<std::string> Bytes) {
    Reply Got = unpack(std::move(Bytes));
    if (Fault.empty())
      Fault = Got.Fault;
    if (Fault.empty())
      Into.push_back(std::move(Got.Read));
  };
  // One worker takes its jobs in order.
  if (int Signal = runInWorkers(Count, {1, Timeout, "LLVM's reader"}, Work, Done)) {
    std::raise(Signal);
    Fault = "reading it was interrupted";
  }
  return Fault.empty() ? Error::success() : llvm::createStringError(Fault);
}

} // namespace catscan::macho
