#include "Store/Encoding.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"

namespace catscan {
namespace endian = llvm::support::endian;

// The header: this magic, then the version (4 bytes), and the rest's length and hash (8 each).
static constexpr StringRef Magic = "catscan\x1a";
static constexpr size_t VersionAt = 8, LengthAt = 12, HashAt = 20, HeaderSize = 28;

bool looksStored(StringRef Bytes) { return Bytes.starts_with(Magic); }

static void appendNumber(std::string &Out, uint64_t Number) {
  uint8_t Bytes[10];
  Out.append(llvm::toStringRef(ArrayRef(Bytes, llvm::encodeULEB128(Number, Bytes))));
}

static void appendBytes(std::string &Out, StringRef Bytes) {
  appendNumber(Out, Bytes.size());
  Out += Bytes;
}

void Encoder::put(uint64_t Number) { appendNumber(Values, Number); }

void Encoder::put(const std::string &Text) { appendBytes(Values, Text); }

void Encoder::put(Name Text) {
  if (Text.empty())
    return appendNumber(Values, 0);
  auto [Entry, New] = Numbers.try_emplace(Text, Numbers.size() + 1);
  if (New)
    appendBytes(Strings, Text.str());
  appendNumber(Values, Entry->second);
}

std::string Encoder::finish(StringRef Kind) const {
  std::string File = Magic.str();
  File.resize(HeaderSize);
  appendBytes(File, Kind);
  appendNumber(File, Numbers.size());
  File.append(Strings).append(Values);
  StringRef Rest = StringRef(File).drop_front(HeaderSize);
  endian::write32le(&File[VersionAt], FormatVersion);
  endian::write64le(&File[LengthAt], Rest.size());
  endian::write64le(&File[HashAt], llvm::xxh3_64bits(Rest));
  return File;
}

Expected<uint32_t> Decoder::open(StringRef Bytes, StringRef Kind) {
  if (!looksStored(Bytes) && !Magic.starts_with(Bytes))
    return makeError("it is not a catscan {0}", Kind);
  if (Bytes.size() < HeaderSize)
    return makeError("it is truncated");
  uint32_t Found = endian::read32le(Bytes.data() + VersionAt);
  if (Found == 0 || Found > FormatVersion)
    return makeError("it has format version {0}, and this catscan reads version {1}{2}", Found,
                     FormatVersion, Found > FormatVersion ? "; upgrade catscan" : "");
  Rest = Bytes.drop_front(HeaderSize);
  if (Rest.size() < endian::read64le(Bytes.data() + LengthAt))
    return makeError("it is truncated");
  if (llvm::xxh3_64bits(Rest) != endian::read64le(Bytes.data() + HashAt))
    return makeError("it is damaged");
  if (bytes() != Kind)
    return makeError("it is not a catscan {0}", Kind);
  Names.emplace_back();
  for (uint64_t Count = number(Rest.size()); Count > 0 && !Damaged; --Count)
    Names.emplace_back(bytes());
  return Found;
}

uint64_t Decoder::longNumber(uint64_t Limit) {
  unsigned Length = 0;
  const char *Fault = nullptr;
  // LLVM would shift past 64 bits on a number that is padded with zeros.
  StringRef Digits = Rest.take_front(10);
  uint64_t Number = llvm::decodeULEB128(Digits.bytes_begin(), &Length, Digits.bytes_end(), &Fault);
  Damaged |= Fault != nullptr || Number > Limit;
  Rest = Rest.substr(Length);
  return Damaged ? 0 : Number;
}

StringRef Decoder::bytes() {
  uint64_t Length = number(Rest.size());
  Damaged |= Length > Rest.size();
  return std::exchange(Rest, Rest.substr(Length)).take_front(Length);
}

Error Decoder::finish() const {
  if (Later)
    return makeError("it holds what only a later catscan knows; upgrade catscan");
  return Damaged || !Rest.empty() ? makeError("it is damaged") : Error::success();
}

} // namespace catscan
