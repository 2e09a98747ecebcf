#include "Extract/MachO/Isolation.h"

#include "Extract/MachO/Memory.h"
#include "Store/Encoding.h"
#include "Support/Workers.h"

#include <csignal>

namespace catscan::macho {
namespace {

constexpr std::chrono::seconds Timeout{60};

struct ReaderReply {
  Binary Read;
  std::string Fault;

  CATSCAN_RECORD(ReaderReply, Read, Fault);
};

ReaderReply unpack(Expected<std::string> Bytes) {
  if (!Bytes && !Bytes.errorIsA<WorkerDied>() && !Bytes.errorIsA<WorkerStalled>())
    return {.Fault = llvm::toString(Bytes.takeError())};
  Expected<ReaderReply> Got = Bytes ? decode<ReaderReply>("reply", *Bytes) : Bytes.takeError();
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
    return encode("reply", ReaderReply{std::move(Result), Fault});
  };
  auto Done = [&](size_t, Expected<std::string> Bytes) {
    ReaderReply Got = unpack(std::move(Bytes));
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
