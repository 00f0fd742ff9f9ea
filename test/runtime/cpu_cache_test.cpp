// The disk cache on bad days, with a compiler that only makes up text.
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "child.hpp"
#include "compile/cache.hpp"
#include "system.hpp"
#include "tables.hpp"

namespace inlay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::size_t kCodeBytes = 100'000;
constexpr uid_t kNobody = 65534;

class CacheFiles : public testing::Test {
 protected:
  CacheFiles() { setenv("INLAY_CACHE_DIR", cache.c_str(), 1); }
  ~CacheFiles() override {
    setenv("INLAY_CACHE_DIR", saved_.c_str(), 1);
    unsetenv("INLAY_CACHE_SIZE");
  }

  /// Asks for the code of `text`, which must be right in any case.
  static bool isHit(char text) {
    const std::string code(kCodeBytes, text);
    bool wasCompiled = false;
    const auto compile = [&] {
      wasCompiled = true;
      return std::string(code);
    };
    EXPECT_TRUE(runtime::compileCached({.name = "a.cu", .text = {&text, 1}}, {}, compile) == code);
    return !wasCompiled;
  }

  std::vector<fs::path> files() const { return {fs::directory_iterator(cache), {}}; }

  void letAnHourPass() const {
    for (const fs::path& file : files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  }

  /// In a child, since a process warns once.
  static void expectPassedOver(const std::string& why) {
    EXPECT_EQ(statusOf(startChild([&] {
                testing::internal::CaptureStderr();
                EXPECT_FALSE(isHit('a'));
                EXPECT_FALSE(isHit('b'));
                EXPECT_EQ(testing::internal::GetCapturedStderr(),
                          "inlay: warning: the cache '" + runtime::environment("INLAY_CACHE_DIR") +
                              "' is not used, because " + why +
                              "; set INLAY_CACHE_DIR to a folder that only you can write\n");
              })),
              0);
  }

  static void limitFilesToHalfAnEntry(void (*onExcess)(int)) {
    const rlimit limit{kCodeBytes / 2, kCodeBytes / 2};
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
    std::signal(SIGXFSZ, onExcess);
  }

  /// Puts `root` on a disk that holds one entry and a half, and that only this process sees.
  bool mountSmallDisk() const {
    const auto put = [](const char* file, const std::string& text) {
      return static_cast<bool>(std::ofstream(file) << text << std::flush);
    };
    const std::string user = "0 " + std::to_string(geteuid()) + " 1";
    const std::string group = "0 " + std::to_string(getegid()) + " 1";
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && put("/proc/self/setgroups", "deny") &&
           put("/proc/self/uid_map", user) && put("/proc/self/gid_map", group) &&
           mount("small", root.path().c_str(), "tmpfs", 0, "size=150k") == 0;
  }

  runtime::TemporaryDirectory root;
  fs::path cache = root.path() / "new" / "my caché";

 private:
  std::string saved_ = runtime::environment("INLAY_CACHE_DIR");
};

TEST_F(CacheFiles, ArePrivateWhateverTheUmask) {
  const mode_t mask = umask(0);
  isHit('a');
  umask(mask);
  EXPECT_EQ(fs::status(cache.parent_path()).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(cache).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(files().at(0)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(CacheFiles, AreNeitherReadNorWrittenWhereOthersMayWrite) {
  isHit('a');
  for (const fs::perms others : {fs::perms::group_write, fs::perms::others_write | fs::perms::sticky_bit}) {
    fs::permissions(cache, fs::perms::owner_all | others);
    expectPassedOver("other users may write to it");
  }
  EXPECT_THAT(files(), SizeIs(1));
}

TEST_F(CacheFiles, OfAnotherUserAreNotTrusted) {
  isHit('a');
  if (geteuid() == 0) {
    if (chown(files().at(0).c_str(), kNobody, kNobody) != 0) GTEST_SKIP() << "there is no other user";
    EXPECT_FALSE(isHit('a'));
    ASSERT_EQ(chown(cache.c_str(), kNobody, kNobody), 0);
  } else {
    setenv("INLAY_CACHE_DIR", "/", 1);
  }
  expectPassedOver("it belongs to another user");
}

TEST_F(CacheFiles, AreReplacedIfTheyAreDamaged) {
  isHit('b');
  const std::string ofAnother = runtime::readFile(files().at(0));
  fs::remove_all(cache);
  isHit('a');
  const fs::path entry = files().at(0);
  const auto expectReplaced = [] {
    EXPECT_FALSE(isHit('a'));
    EXPECT_TRUE(isHit('a'));
  };
  for (const std::size_t size : {0UL, 31UL, 32UL, kCodeBytes, kCodeBytes + 33}) {
    fs::resize_file(entry, size);
    expectReplaced();
  }
  std::fstream(entry).seekp(kCodeBytes / 2) << 'x';
  expectReplaced();
  runtime::writeFile(entry, ofAnother);
  expectReplaced();
  fs::permissions(entry, fs::perms::group_write, fs::perm_options::add);
  expectReplaced();
  fs::rename(entry, root.path() / "elsewhere");
  fs::create_symlink(root.path() / "elsewhere", entry);
  expectReplaced();
  fs::remove(entry);
  ASSERT_EQ(mkfifo(entry.c_str(), S_IRWXU), 0);
  expectReplaced();
}

TEST_F(CacheFiles, ThatWereUsedLongestAgoMakeRoom) {
  setenv("INLAY_CACHE_SIZE", "300K", 1);
  for (const char text : {'a', 'b', 'c', 'a', 'd'}) {
    isHit(text);
    letAnHourPass();
  }
  EXPECT_THAT(files(), SizeIs(3));
  for (const char text : {'a', 'c', 'd'}) EXPECT_TRUE(isHit(text));
  EXPECT_FALSE(isHit('b'));
}

TEST_F(CacheFiles, AreTheOnlyOnesThatAreRemoved) {
  isHit('a');
  const fs::path own = cache / "0123456789abcdef0123456789abcdef";
  runtime::writeFile(own, std::string(kCodeBytes, 'x'));
  letAnHourPass();
  setenv("INLAY_CACHE_SIZE", "1000", 1);
  isHit('b');
  EXPECT_THAT(files(), testing::ElementsAre(own));
}

TEST_F(CacheFiles, AreNotMadeForASizeOfZero) {
  setenv("INLAY_CACHE_SIZE", "0", 1);
  isHit('a');
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(CacheFiles, NeedASizeThatMakesSense) {
  for (const std::string size : {"big", "-1", "1.5G", "5 M", "5MB", "M", "99999999999G"}) {
    setenv("INLAY_CACHE_SIZE", size.c_str(), 1);
    EXPECT_THAT(errorOf([] { isHit('a'); }), HasSubstr("INLAY_CACHE_SIZE is '" + size + "'; it must be"));
  }
}

TEST_F(CacheFiles, ServeSixteenProcessesThatEvictEachOthers) {
  setenv("INLAY_CACHE_SIZE", "500K", 1);
  std::array<pid_t, 16> children{};
  for (int i = 0; i < 16; ++i) {
    children[i] = startChild([&] {
      for (int round = 0; round < 20; ++round) isHit(static_cast<char>('a' + round * i % 9));
    });
  }
  for (const pid_t child : children) EXPECT_EQ(statusOf(child), 0);
  EXPECT_THAT(files(), SizeIs(testing::Le(5)));
  for (const fs::path& file : files()) EXPECT_EQ(file.extension(), ".inlay-code");
}

TEST_F(CacheFiles, OfAKilledWriterAreIgnoredAndThenRemoved) {
  EXPECT_EQ(statusOf(startChild([] {
              limitFilesToHalfAnEntry([](int) { std::raise(SIGKILL); });
              isHit('a');
            })),
            -SIGKILL);
  const fs::path half = files().at(0);
  EXPECT_EQ(fs::file_size(half), kCodeBytes / 2);
  EXPECT_FALSE(isHit('a'));
  EXPECT_TRUE(isHit('a'));
  EXPECT_TRUE(fs::exists(half)) << "its writer could still be at work";
  letAnHourPass();
  isHit('b');
  EXPECT_FALSE(fs::exists(half));
}

TEST_F(CacheFiles, ThatCannotBeFinishedLeaveNothing) {
  EXPECT_EQ(statusOf(startChild([] {
              limitFilesToHalfAnEntry(SIG_IGN);
              isHit('a');
            })),
            0);
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(CacheFiles, AreReadFromAReadOnlyFolder) {
  EXPECT_EQ(statusOf(startChild([&] {
              // Modes do not hold root back.
              if (geteuid() == 0) {
                ASSERT_EQ(chown(root.path().c_str(), kNobody, kNobody), 0);
                ASSERT_EQ(chdir(root.path().c_str()), 0);
                ASSERT_EQ(setuid(kNobody), 0);
                cache = "cache";
                setenv("INLAY_CACHE_DIR", cache.c_str(), 1);
              }
              isHit('a');
              fs::permissions(cache, fs::perms::owner_write, fs::perm_options::remove);
              EXPECT_TRUE(isHit('a'));
              EXPECT_FALSE(isHit('b'));
              EXPECT_THAT(files(), SizeIs(1));
              fs::permissions(cache, fs::perms::owner_all);
            })),
            0);
}

TEST_F(CacheFiles, SurviveAFullDiskAndAReadOnlyOne) {
  constexpr int kCannotMount = 77;
  const int status = statusOf(startChild([&] {
    if (!mountSmallDisk()) _exit(kCannotMount);
    const auto expectOnlyTheFirst = [&] {
      EXPECT_FALSE(isHit('b'));
      EXPECT_TRUE(isHit('a'));
      EXPECT_THAT(files(), SizeIs(1));
    };
    isHit('a');
    expectOnlyTheFirst();
    setenv("TMPDIR", root.path().c_str(), 1);
    EXPECT_THAT(errorOf([] {
                  runtime::writeFile(runtime::TemporaryDirectory().path() / "a", std::string(kCodeBytes, 0));
                }),
                HasSubstr("No space left on device"));

    ASSERT_EQ(mount(nullptr, root.path().c_str(), nullptr, MS_REMOUNT | MS_RDONLY, "size=1m"), 0);
    expectOnlyTheFirst();
    EXPECT_THAT(errorOf([] { runtime::TemporaryDirectory(); }),
                HasSubstr("Read-only file system; set TMPDIR to a folder that you can write"));
  }));
  if (status == kCannotMount) GTEST_SKIP() << "this process may not mount a disk of its own";
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace inlay::test
