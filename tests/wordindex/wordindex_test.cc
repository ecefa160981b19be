// Runs the example as a user would. It inherits Gyre's settings from this test's environment.

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "tests/support/support.h"

namespace {

using std::string;
using namespace std::string_literals;

// For each word, its occurrences and its files.
using Counts = std::map<string, std::pair<size_t, size_t>>;

string Emulator() { return getenv("GYRE_TEST_EMULATOR") ? getenv("GYRE_TEST_EMULATOR") : ""; }

class WordIndex : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(mkdtemp(root_.data())); }

  string Path(const string &name) const { return root_ + "/" + name; }
  void Write(const string &name, const string &bytes) const { std::ofstream(Path(name)) << bytes; }

  // Returns the exit status.
  int Index(const string &arguments) {
    string command = Emulator() + " examples/wordindex/wordindex " + arguments + " 2>&1";
    FILE *pipe = popen(command.c_str(), "r");
    output_.clear();
    for (int byte; (byte = getc(pipe)) != EOF;) output_ += static_cast<char>(byte);
    int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  testing::AssertionResult Printed(const string &text) const {
    return testing::AssertionResult(output_.find(text) != string::npos) << output_;
  }

  double Figure(const string &label) const {
    return std::stod(output_.substr(output_.find("\n  " + label) + 3 + label.size()));
  }

  Counts PrintedCounts() const {
    std::istringstream rows(output_.substr(output_.find("  word\n") + 7));
    Counts counts;
    string word, last_word;
    for (size_t count, files, last = SIZE_MAX; rows >> count >> files >> word; last = count) {
      EXPECT_TRUE(count < last || (count == last && last_word < word)) << word << " out of order";
      counts[last_word = word] = {count, files};
    }
    return counts;
  }

  // Writes files with a few common words and many rare ones, and counts them as it goes.
  Counts WriteCorpus(size_t files) const {
    Counts counts;
    uint64_t seed = 1;
    for (size_t file = 0; file < files; file++) {
      string text;
      std::set<string> seen;
      for (size_t words = test_random(&seed) % 1000; words; words--) {
        uint64_t bits = test_random(&seed);
        string name = "_" + std::to_string(bits % 6000 >> (bits >> 32) % 4);
        text += (bits >> 40 & 1 ? "W" : "w") + name + " \n\t,(-"[(bits >> 48) % 6];
        counts["w" + name].first++;
        counts["w" + name].second += seen.insert(name).second;
      }
      string folder = std::to_string(file % 7);
      mkdir(Path(folder).c_str(), 0700);
      Write(folder + "/" + std::to_string(file), text);
    }
    return counts;
  }

  string root_ = testing::TempDir() + "wordindex.XXXXXX", output_;
};

TEST_F(WordIndex, CountsEveryWordWhileTheHeapIsCompacted) {
  gyre_options options;
  gyre_get_options(&options);
  bool is_small = options.stress || !Emulator().empty();
  Counts expected = WriteCorpus(is_small ? 40 : 400);
  ASSERT_EQ(Index("-n 10000 " + root_), 0) << output_;
  EXPECT_EQ(PrintedCounts(), expected);
  EXPECT_TRUE(Printed("commonest of " + std::to_string(expected.size()) + " different"));
  EXPECT_FALSE(Printed("gyre:"));
  EXPECT_GT(Figure("cycles"), 0);
  bool moves = options.plan != GYRE_PLAN_CONSERVATIVE;
  EXPECT_EQ(Figure("objects moved") > 0, moves);
  if (options.plan != GYRE_PLAN_CONCURRENT) {
    EXPECT_EQ(Figure("faults served"), 0);
  } else if (options.stress) {
    EXPECT_GT(Figure("faults served"), 0);
  }
  if (moves && !is_small) {
    EXPECT_LT(Figure("RSS after compaction"), 0.75 * Figure("RSS before compaction"));
  }
}

// The rest is about input, and needs one setting only.
class WordIndexInput : public WordIndex {
  void SetUp() override {
    if (getenv("GYRE_STRESS") || test_plan() != GYRE_PLAN_CONCURRENT) GTEST_SKIP();
    WordIndex::SetUp();
  }
};

string Utf16(const std::u16string &text, bool big_endian) {
  string bytes;
  for (char16_t unit : u"\ufeff" + text) {
    for (int shift : {0, 8}) bytes += static_cast<char>(unit >> (big_endian ? 8 - shift : shift));
  }
  return bytes;
}

TEST_F(WordIndexInput, ReadsTheSameWordsInEveryEncoding) {
  Write("utf8", "Café, naïve\nCAFÉ");
  Write("utf8 with a mark and CRLF", "\xef\xbb\xbf"s + "Café, naïve\r\nCAFÉ\r\n");
  Write("latin1", "Caf\xe9, na\xefve\nCAF\xc9");
  Write("utf16le", Utf16(u"Café, naïve\r\nCAFÉ", false));
  Write("utf16be", Utf16(u"Café, naïve\r\nCAFÉ", true));
  ASSERT_EQ(Index(root_), 0) << output_;
  EXPECT_EQ(PrintedCounts(), (Counts{{"café", {10, 5}}, {"naïve", {5, 5}}}));
}

TEST_F(WordIndexInput, KnowsLettersFromPunctuationInAnyScript) {
  Write("utf8", "«Мир»—мир… 𐐀 e\u0301a x86_64 0x10 42");
  Write("utf16", Utf16(u"𐐀😀Мир", false));
  ASSERT_EQ(Index(root_), 0) << output_;
  EXPECT_EQ(PrintedCounts(),
            (Counts{{"мир", {3, 2}}, {"𐐨", {2, 2}}, {"e\u0301a", {1, 1}}, {"x86_64", {1, 1}}}));
}

TEST_F(WordIndexInput, ReadsHugeLinesAndLeavesOutHugeWords) {
  string line = string(100000, 'x') + " " + string(255, 'y') + " " + string(256, 'z');
  for (int i = 0; i < 30000; i++) line += " żółw";  // Some of these lie across two reads.
  Write("line", line);
  ASSERT_EQ(Index(Path("line")), 0) << output_;
  EXPECT_EQ(PrintedCounts(), (Counts{{"żółw", {30000, 1}}, {string(255, 'y'), {1, 1}}}));
}

TEST_F(WordIndexInput, SkipsWhatIsNotATextFile) {
  Write("text", "one two two");
  Write("empty", "");
  Write("binary", "\177ELF one\0two"s);
  ASSERT_EQ(mkfifo(Path("fifo").c_str(), 0600), 0);
  for (auto [target, name] : {std::pair{".", "here"}, {"loop", "loop"}, {"text", "alias"}}) {
    ASSERT_EQ(symlink(target, Path(name).c_str()), 0);
  }
  ASSERT_EQ(Index("-t 1 -n 1 " + Path("here")), 0) << output_;
  EXPECT_TRUE(Printed("Indexed 2 text files; skipped 1 binary and 0 unreadable."));
  EXPECT_EQ(PrintedCounts(), (Counts{{"two", {2, 1}}}));
}

TEST_F(WordIndexInput, NamesWhatItCannotReadAndGoesOn) {
  Write("open", "one");
  Write("closed", "two");
  ASSERT_EQ(chmod(Path("closed").c_str(), 0), 0);
  if (access(Path("closed").c_str(), R_OK) == 0) GTEST_SKIP() << "this user can read anything";
  ASSERT_EQ(mkdir(Path("folder").c_str(), 0), 0);
  EXPECT_EQ(Index(root_), 0);
  EXPECT_TRUE(Printed("closed': Permission denied"));
  EXPECT_TRUE(Printed("folder': Permission denied"));
  EXPECT_TRUE(Printed("Indexed 1 text files; skipped 0 binary and 1 unreadable."));
  rmdir(Path("folder").c_str());
}

TEST_F(WordIndexInput, SaysWhatIsWrongWithItsArguments) {
  const struct {
    string arguments;
    int status;
    const char *message;
  } cases[] = {
      {root_, 1, "found no text files in"},
      {Path("missing"), 1, "missing': No such file or directory"},
      {"", 2, "Usage: wordindex"},
      {root_ + " " + root_, 2, "Usage: wordindex"},
      {"-t 0 " + root_, 2, "-t takes a number from 1 to 256, not '0'"},
      {"-n 5x " + root_, 2, "-n takes a number from 1 to 10000, not '5x'"},
      {"--help", 0, "Usage: wordindex"},
  };
  for (const auto &[arguments, status, message] : cases) {
    EXPECT_EQ(Index(arguments), status) << arguments;
    EXPECT_TRUE(Printed(message));
  }
}

}  // namespace
