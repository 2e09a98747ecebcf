// Writes small linked images by hand, for what no compiler or linker on Linux makes: Swift's
// records, arm64e's pointers, and damage. The lit tests cover the output of real tools.
#pragma once

#include "Extract/MachO/Binaries.h"
#include "Support/Text.h"
#include "Testing.h"

#include "llvm/BinaryFormat/MachO.h"

namespace catscan {

class ImageWriter {
public:
  /// Pointer formats besides those of chained fixups.
  enum : uint8_t { Opcodes = 100, Threaded };

  /// A pointer-sized field.
  struct Field {
    Field(uint64_t Target = 0) : Target(Target) {}
    Field(const std::string &Import) : Import(Import) {}
    static Field number(uint64_t Value) {
      Field F(Value);
      F.Plain = true;
      return F;
    }

    uint64_t Target = 0;
    std::string Import;
    bool Plain = false;
  };

  explicit ImageWriter(unsigned Format = llvm::MachO::DYLD_CHAINED_PTR_64_OFFSET)
      : Format(Format), Width(Format == llvm::MachO::DYLD_CHAINED_PTR_32 ? 4 : 8),
        Base(Width == 4 ? 0x4000 : 0x100000000), Data(StringsStart, '\0') {}

  static Field importedClass(StringRef Class) { return classSymbol(Class).string(); }

  uint64_t string(StringRef Text) {
    Data.append(Text).push_back('\0');
    return Base + Data.size() - Text.size() - 1;
  }

  uint64_t record(const std::vector<Field> &Values) {
    uint64_t Start = Base + RecordsStart + Fields.size() * Width;
    llvm::append_range(Fields, Values);
    return Start;
  }

  /// Each method's code is at `Base` plus 16.
  uint64_t methods(const std::vector<StringRef> &Selectors) {
    std::vector<Field> List = listHeader(3, Selectors.size());
    for (StringRef Selector : Selectors)
      llvm::append_values(List, string(Selector), string("v16@0:8"), Base + 16);
    return record(List);
  }

  /// Takes names and attributes in turn.
  uint64_t properties(const std::vector<StringRef> &Texts) {
    std::vector<Field> List = listHeader(2, Texts.size() / 2);
    for (StringRef Text : Texts)
      List.emplace_back(string(Text));
    return record(List);
  }

  uint64_t addClass(StringRef Class, const Field &Super, uint64_t Methods, uint64_t SwiftBits = 0,
                    uint64_t Properties = 0) {
    auto ReadOnly = [&](uint64_t List, uint64_t PropertyList) {
      std::vector<Field> Values(Width == 8 ? 3 : 4);
      llvm::append_values(Values, string(Class), List, 0, 0, 0, PropertyList);
      return record(Values);
    };
    uint64_t Meta = record({0, 0, 0, 0, ReadOnly(0, 0)});
    return Classes
        .emplace_back(record({Meta, Super, 0, 0, ReadOnly(Methods, Properties) | SwiftBits}))
        .Target;
  }

  uint64_t category(const Field &Class, StringRef Category, uint64_t Methods) {
    return record({string(Category), Class, Methods, 0, 0, 0});
  }

  void addCommand(uint32_t Command, const std::vector<uint32_t> &Words, StringRef Text = "") {
    std::string Body;
    for (uint32_t Word : Words)
      put(Body, Word, 4);
    Body.append(Text).resize(llvm::alignTo(Body.size() + !Text.empty(), 8));
    putCommand(Command, Body);
  }

  std::string finish() {
    using namespace llvm::MachO;
    addCommand(LC_LOAD_DYLIB, {24, 0, 0, 0}, "/usr/lib/libobjc.A.dylib");
    std::string Sections;
    addSection(Sections, "__objc_classlist", Classes);
    addSection(Sections, "__objc_catlist", Categories);
    addSection(Sections, "__objc_catlist2", StubCategories);
    Data.resize(RecordsStart);
    writeFields();
    std::string Segment = padded("__DATA");
    for (uint64_t Value : {Base, uint64_t{Data.size()}, uint64_t{0}, uint64_t{Data.size()}})
      put(Segment, Value, Width);
    for (uint32_t Value : {3, 3, 3, 0})
      put(Segment, Value, 4);
    putCommand(Width == 8 ? LC_SEGMENT_64 : LC_SEGMENT, Segment + Sections);
    writeFixups();
    writeSymbols();
    std::string Header;
    uint32_t Cpu = Width == 8 ? CPU_TYPE_ARM64 : CPU_TYPE_ARM64_32;
    for (uint32_t Value :
         std::initializer_list<uint32_t>{Width == 8 ? MH_MAGIC_64 : MH_MAGIC, Cpu, 0, FileType,
                                         CommandCount, here(Commands), Flags})
      put(Header, Value, 4);
    Header.resize(Width == 8 ? 32 : 28);
    return Data.replace(0, Header.size() + Commands.size(), Header + Commands);
  }

  Expected<Binary> read() { return readBytes(finish()); }
  static Expected<Binary> readBytes(StringRef Bytes) {
    return readBinary(Path("/x/Kit"), {Bytes, "Kit"}, {});
  }

  const unsigned Format;
  const unsigned Width;
  const uint64_t Base;
  uint32_t FileType = llvm::MachO::MH_BUNDLE;
  uint32_t Flags = 0;
  std::vector<Field> Classes, Categories, StubCategories;
  std::vector<std::pair<std::string, uint64_t>> Symbols;

private:
  static constexpr uint64_t StringsStart = 0x300;
  static constexpr uint64_t RecordsStart = 0x500;

  static void put(std::string &Out, uint64_t Value, unsigned Size) {
    Out.append(reinterpret_cast<const char *>(&Value), Size);
  }
  static uint32_t here(const std::string &Out) { return Out.size(); }
  static std::string padded(std::string Text) { return Text.append(16 - Text.size(), '\0'); }

  std::vector<Field> listHeader(uint64_t PointersEach, uint64_t Count) const {
    uint64_t EntrySize = PointersEach * Width;
    if (Width == 8)
      return {Field::number(EntrySize | Count << 32)};
    return {Field::number(EntrySize), Field::number(Count)};
  }

  void putCommand(uint32_t Command, const std::string &Body) {
    put(Commands, Command | uint64_t{Body.size() + 8} << 32, 8);
    Commands += Body;
    ++CommandCount;
  }

  void addSection(std::string &Out, const char *Title, const std::vector<Field> &List) {
    uint64_t Start = record(List);
    Out += padded(Title) + padded("__DATA");
    put(Out, Start, Width);
    put(Out, List.size() * Width, Width);
    put(Out, Start - Base, 4);
    Out.append(Width == 8 ? 28 : 24, '\0');
  }

  /// A 32-bit chain runs through every field, as a linker's does across long gaps.
  bool inChain(const Field &F) const {
    return Format != Opcodes && (Width == 4 || !F.Import.empty() || (F.Target && !F.Plain));
  }

  void writeFields() {
    using namespace llvm::MachO;
    for (size_t I = 0; I < Fields.size(); ++I) {
      const Field &F = Fields[I];
      size_t Next = I + 1;
      while (Next < Fields.size() && !inChain(Fields[Next]))
        ++Next;
      uint64_t Step = Next < Fields.size() ? Next - I : 0;
      uint64_t Bind = !F.Import.empty();
      uint64_t Signed = I % 2;
      bool Absolute = Format == DYLD_CHAINED_PTR_64 || Width == 4 ||
                      (!Signed && (Format == DYLD_CHAINED_PTR_ARM64E || Format == Threaded));
      uint64_t Value = Bind ? Imports.size() : F.Target - (Absolute ? 0 : Base);
      if (Bind)
        Imports.emplace_back(F.Import, Data.size());
      if (inChain(F) && !ChainStart)
        ChainStart = Data.size();
      if (!inChain(F))
        Value = F.Target;
      else if (Width == 4)
        Value = (Value + (!Bind && F.Target < Base ? ((64 << 20) + MaxPointer) / 2 : 0)) |
                Step << 26 | Bind << 31;
      else if (Format == DYLD_CHAINED_PTR_64 || Format == DYLD_CHAINED_PTR_64_OFFSET)
        Value |= Step * 2 << 51 | Bind << 63;
      else
        Value |= Step << 51 | Bind << 62 | Signed << 63 | Signed * 0xC310 << 32;
      put(Data, Value, Width);
    }
  }

  void writeFixups() {
    using namespace llvm::MachO;
    std::string Out;
    auto Seek = [&](uint64_t At) {
      Out += {'\x70', static_cast<char>(At | 0x80), static_cast<char>(At >> 7)};
    };
    if (Format >= Opcodes) {
      Out = Format == Threaded ? "\xD0\x7F" : "";
      for (const auto &[Symbol, At] : Imports) {
        Out += "\x11\x40" + Symbol + '\0';
        Seek(At);
        Out += '\x90';
      }
      Seek(ChainStart);
      Out += Format == Threaded ? '\xD1' : '\0';
      addCommand(LC_DYLD_INFO_ONLY, {0, 0, here(Data), here(Out), 0, 0, 0, 0, 0, 0});
    } else {
      for (size_t Word : std::initializer_list<size_t>{0, 28, 60, 60 + Imports.size() * 4,
                                                       Imports.size(), 1, 0, 1, 8, 24})
        put(Out, Word, 4);
      put(Out, 0x4000 | Format << 16, 4);
      put(Out, 0, 8);
      put(Out, MaxPointer, 4);
      put(Out, 1 | (ChainStart ? ChainStart : 0xFFFF) << 16, 4);
      std::string Names;
      for (const auto &[Symbol, At] : Imports) {
        put(Out, 1 | Names.size() << 9, 4);
        Names += Symbol + '\0';
      }
      Out += Names;
      addCommand(LC_DYLD_CHAINED_FIXUPS, {here(Data), here(Out)});
    }
    Data += Out;
  }

  void writeSymbols() {
    uint32_t Table = here(Data);
    std::string Names(1, '\0');
    for (const auto &[Symbol, At] : Symbols) {
      put(Data, Names.size() | uint64_t{0x10E} << 32, 8);
      put(Data, At, Width);
      Names += Symbol + '\0';
    }
    addCommand(llvm::MachO::LC_SYMTAB,
               {Table, static_cast<uint32_t>(Symbols.size()), here(Data), here(Names)});
    Data += Names;
  }

  static constexpr uint64_t MaxPointer = 0x100000;
  std::string Data, Commands;
  uint32_t CommandCount = 0;
  uint64_t ChainStart = 0;
  std::vector<Field> Fields;
  std::vector<std::pair<std::string, uint64_t>> Imports;
};

} // namespace catscan
