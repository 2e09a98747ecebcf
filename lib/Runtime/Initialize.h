// What the first message to a class runs.
#pragma once

#include "Runtime/Calls.h"

#include "llvm/ADT/DenseSet.h"

namespace catscan {

struct InitializeCall {
  enum class Cause : uint8_t {
    /// The runtime sends it, for a message to the class or to a subclass.
    FirstMessage,
    /// `[super initialize]`, or `[X initialize]`.
    Super,
    Explicit,
  };

  /// The class that `self` is.
  const ClassNode *Receiver = nullptr;
  /// The +initialize that answers, and those that it replaces.
  const Resolution *Runs = nullptr;
  Cause Why = Cause::FirstMessage;
  /// The message that leads to it, and the class that that goes to.
  Location From;
  const ClassNode *Messaged = nullptr;
  /// That message is under a condition that cannot be decided.
  bool Conditional = false;
  /// Its place, from 1, in the order in which all the calls start.
  size_t Turn = 0;
  /// The calls that start and end while it runs.
  std::vector<InitializeCall> During;
};

/// Plays out a process's +initialize calls. Each class is initialised once in an object's life, so
/// later questions see the effects of earlier ones. Only the program's own methods are listed.
class Initializer {
public:
  explicit Initializer(const CallGraph &Calls) : Calls(Calls) {}

  /// What a message to a class runs.
  std::vector<InitializeCall> message(const ClassNode &Class);

  /// What the messages of a +load run.
  std::vector<InitializeCall> load(const Definition &Load);

  /// How far all the answers so far can be trusted.
  const Confidence &confidence() const { return Conf; }

private:
  using Entered = llvm::DenseSet<std::pair<const Body *, const ClassNode *>>;

  void wake(const ClassNode &Class, InitializeCall Call, std::vector<InitializeCall> &Out);
  void send(const ClassNode &From, InitializeCall Call, std::vector<InitializeCall> &Out);
  bool passesLatches(const Frame &In, const Action &A, size_t Run);
  void play(const Frame &In, Entered &Seen, std::vector<InitializeCall> &Out);

  const CallGraph &Calls;
  llvm::DenseSet<const ClassNode *> Started;
  /// For each flag of a body, and each action under `dispatch_once`, the one run that got through.
  llvm::DenseMap<std::pair<const void *, Name>, size_t> Latches;
  size_t Plays = 0;
  llvm::DenseSet<std::pair<const Resolution *, const ClassNode *>> Running;
  Confidence Conf;
  size_t Turns = 0;
  unsigned Depth = 0;
};

/// `+initialize`.
Message initializeMessage();

} // namespace catscan
