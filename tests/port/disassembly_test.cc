// Checks the inline sequences and the decoder against binutils' disassembly.

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <map>
#include <string>

#include "tests/port/harness.h"
#include "tests/port/listing.h"

namespace {

void ForEachInstruction(const std::string &name,
                        const std::function<void(const listed_instruction &)> &visit) {
  FILE *listing = fopen(("tests/port/" + name + ".txt").c_str(), "r");
  ASSERT_NE(listing, nullptr) << name;
  listed_instruction instruction = {};
  while (read_instruction(listing, &instruction) && !testing::Test::HasFailure()) {
    visit(instruction);
  }
  fclose(listing);
}

struct Shape {
  int instructions = 0;  // Before the first control transfer.
  int transfers = 0;
  int uses = 0;
};

// The shape of one function in each object: each compiler variant, position-independent or not.
std::map<std::string, Shape> ShapesOf(const char *function) {
  std::map<std::string, Shape> shapes;
  ForEachInstruction("barrier_listing", [&](const listed_instruction &instruction) {
    if (strcmp(instruction.function, function) != 0) return;
    Shape &shape = shapes[instruction.file];
    shape.transfers += gyre_test_transfers_control(instruction.text);
    shape.instructions += shape.transfers == 0;
    shape.uses += gyre_test_access_in_text(instruction.text).kind == GYRE_ACCESS_USE;
  });
  EXPECT_GE(shapes.size(), 6U);
  return shapes;
}

void ExpectStraightLine(const char *function, int uses, int most_instructions) {
  for (const auto &[file, shape] : ShapesOf(function)) {
    SCOPED_TRACE(file);
    EXPECT_EQ(shape.uses, uses);
    EXPECT_EQ(shape.transfers, 1) << "only the return may transfer control";
    if (file.find("_O0") != std::string::npos) continue;
    EXPECT_LE(shape.instructions, most_instructions);
  }
}

TEST(Disassembly, RecordHasNoBranchAndNoCall) { ExpectStraightLine("barrier_record", 0, 10); }

TEST(Disassembly, UseHasNoBranchAndNoCall) { ExpectStraightLine("barrier_use", 1, 2); }

using KindCounts = std::array<int, GYRE_ACCESS_ORDINARY + 1>;

KindCounts ExpectDecoderAgrees(const char *listing) {
  MovedPage page;  // Each instruction is decoded where it ends at the inaccessible page.
  KindCounts counts = {};
  const char *text = "";
  page.on_fault = [&](ucontext_t *) { fprintf(stderr, "the decoder read past: %s\n", text); };
  ForEachInstruction(listing, [&](const listed_instruction &instruction) {
    text = instruction.text;
    char *copy = page.old_address - instruction.length;
    memcpy(copy, instruction.bytes, instruction.length);
    gyre_access got = gyre_arch_decode(copy), want = gyre_test_access_in_text(text);
    counts[got.kind]++;
    if (got.kind == want.kind && got.base == want.base && got.index == want.index) return;
    ADD_FAILURE() << text << ": decoded as kind " << got.kind << ", base " << got.base << ", index "
                  << got.index << "; expected " << want.kind << ", " << want.base << ", "
                  << want.index;
  });
  EXPECT_EQ(page.faults, 0);
  return counts;
}

TEST(Decoder, AgreesWithBinutilsOnLibcWhichHasNoUse) {
  auto counts = ExpectDecoderAgrees("libc_listing");
  EXPECT_GT(counts[GYRE_ACCESS_ORDINARY], 50000);
  EXPECT_EQ(counts[GYRE_ACCESS_USE], 0);
}

TEST(Decoder, AgreesWithBinutilsOnTheSamples) {
  auto counts = ExpectDecoderAgrees("samples_listing");
  EXPECT_GT(counts[GYRE_ACCESS_ORDINARY], 500);
  EXPECT_GT(counts[GYRE_ACCESS_USE], 0);
}

}  // namespace
