#include "Extract/MachO/Image.h"

#include "llvm/Support/Endian.h"

#include <algorithm>

namespace catscan::macho {

Image::Image(const llvm::object::MachOObjectFile &File)
    : Memory(File.getData().size()), File(File) {
  PointerSize = File.is64Bit() ? 8 : 4;
}

void Image::sortRegions() {
  std::erase_if(Regions, [](const Region &R) { return R.Bytes.empty(); });
  std::ranges::sort(Regions, {}, &Region::Start);
}

void Image::sortFixups() {
  if (!std::ranges::is_sorted(Fixups, {}, &Fixup::At))
    std::ranges::sort(Fixups, {}, &Fixup::At);
}

StringRef Image::bytes(Address At, unsigned Size) {
  auto After = std::ranges::upper_bound(Regions, At, {}, &Region::Start);
  StringRef Rest = After == Regions.begin() ? "" : After[-1].Bytes.substr(At - After[-1].Start);
  if (Rest.size() < Size)
    damaged("a pointer leads outside the file");
  return failed() ? StringRef("\0\0\0\0\0\0\0\0", 8) : Rest;
}

uint64_t Image::raw(Address At, unsigned Size) {
  const char *Data = bytes(At, Size).data();
  return Size == 8 ? llvm::support::endian::read64le(Data) : llvm::support::endian::read32le(Data);
}

const Fixup *Image::fixupAt(Address At) const {
  auto Found = std::ranges::lower_bound(Fixups, At, {}, &Fixup::At);
  return Found != Fixups.end() && Found->At == At && !failed() ? &*Found : nullptr;
}

Pointer Image::pointer(Address At) {
  const Fixup *Found = fixupAt(At);
  if (!Found)
    return {raw(At, PointerSize)};
  return {Found->Value, Found->Import == Fixup::NoImport ? nullptr : &Imports[Found->Import]};
}

uint32_t Image::word(Address At) {
  const Fixup *Found = fixupAt(At);
  return Found ? Found->Value : raw(At, 4);
}

} // namespace catscan::macho
