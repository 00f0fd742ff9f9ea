"""Tests what leaves the machine that built it: packages of inlay, and programs that use it."""

import os
import shutil
import unittest
from pathlib import Path

from consumer import BUILD, CMAKE, PACKAGE_HAS_TRANSPILER, SOURCE, CommandError, Consumer

STAND_IN = os.environ.get("INLAY_TEST_STAND_IN")


class DeploymentTest(unittest.TestCase):
    def setUp(self) -> None:
        self.project = Consumer()
        self.addCleanup(self.project.close)

    def check_sample(self, prefix: Path) -> None:
        """Builds a sample with an intrinsic header, and runs it with nothing left but the program."""
        project = self.project
        shutil.copytree(SOURCE / "test/cmake/outside", project.source)
        shutil.copytree(SOURCE / "samples/intrinsics", project.source / "sample")
        project.configure_with_package(prefix, "-GNinja")
        project.build()
        program = project.keep_only("sample/intrinsics")
        self.assertIn("erf = 0.842700792950, answer = 11", project.run(program))
        self.assertIn(str(prefix), project.run("ldd", program))


class MovedPrefix(DeploymentTest):
    def test(self) -> None:
        self.check_sample(self.project.install_inlay())

    @unittest.skipUnless(PACKAGE_HAS_TRANSPILER, "the package has no transpiler")
    def test_other_headers_of_the_prefix_keep_their_place(self) -> None:
        """As those of /usr/include must, behind the C++ library's."""
        prefix = self.project.install_inlay()
        (prefix / "include/stdlib.h").write_text("#error found too early\n")
        sample = SOURCE / "samples/sum"
        cuda = self.project.run(prefix / "bin/inlay", sample / "sum.cpp", "-c", sample / "inlay.yaml")
        self.assertEqual(cuda, (sample / "sum.cu").read_text())


@unittest.skipUnless(PACKAGE_HAS_TRANSPILER, "the package has no transpiler")
class Specializing(DeploymentTest):
    def test(self) -> None:
        project = self.project
        shutil.copytree(SOURCE / "test/programs", project.source)
        name = "specialize/composed_at_run_time"
        project.write(
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(app CXX)\nfind_package(inlay REQUIRED)\n"
            f"add_executable(app)\ninlay_add_kernels(app SOURCES {name}.cpp CONFIG {name}.yaml)\n",
        )
        project.configure_with_package(project.install_inlay(), "-GNinja")
        with self.assertRaisesRegex(CommandError, "needs the option SPECIALIZE in inlay_add_kernels"):
            project.build()
        project.edit("CMakeLists.txt", ".yaml)", ".yaml SPECIALIZE)")
        project.build()

        program = project.keep_only("app")
        project.run(program)
        self.assertNotRegex(project.run("ldd", program), "LLVM|clang")
        compiled = {entry: entry.stat().st_ino for entry in (project.root / "cache").rglob("*")}
        project.run(program)
        self.assertEqual(
            {entry: entry.stat().st_ino for entry in (project.root / "cache").rglob("*")}, compiled
        )


class Deb(DeploymentTest):
    def test(self) -> None:
        project = self.project
        project.run(
            Path(CMAKE).with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-B", project.root
        )
        (package,) = project.root.glob("inlay_*.deb")
        needs = project.run("dpkg-deb", "--field", package, "Depends")
        self.assertRegex(needs, r"libstdc\+\+6.*g\+\+|g\+\+.*libstdc\+\+6")
        self.assertNotRegex(needs, "cuda|nvrtc|boost")
        if PACKAGE_HAS_TRANSPILER:
            self.assertRegex(needs, r"libclang-cpp\d+")
            self.assertRegex(needs, r"libclang-common-\d+-dev")

        unpacked = project.root / "unpacked"
        project.run("dpkg-deb", "--extract", package, unpacked)
        self.assertLessEqual(
            {path.name for path in unpacked.glob("usr/*")}, {"bin", "include", "lib", "share"}
        )
        self.check_sample(unpacked / "usr")


class Precompiled(DeploymentTest):
    def results(self, program: Path, *libraries: Path) -> dict[str, str]:
        """What the program reports on the stand-in driver, with these folders of libraries first."""
        driver = Path(str(STAND_IN))
        path = ":".join(str(folder) for folder in (*libraries, driver.parent))
        variables = ["INLAY_DEVICE=cuda", f"LD_PRELOAD={driver.name}", f"LD_LIBRARY_PATH={path}"]
        return dict(line.split("=", 1) for line in self.project.run("env", *variables, program).splitlines())

    def test(self) -> None:
        project = self.project
        shutil.copytree(Path(__file__).with_name("precompiled"), project.source)
        project.configure_with_package(project.install_inlay(), "-GUnix Makefiles")
        project.build()
        self.assertNotRegex(project.build(), "Precompiling|Building")

        # The CPU plays the kernels, so only NVRTC's complaint shows that a changed header reaches it.
        project.edit("tuned.cuh", "return n", "return misspelt")
        with self.assertRaisesRegex(CommandError, r"(?s)for sm_80: .*tuned\.cuh\(2\): error.*misspelt"):
            project.build()
        project.edit("tuned.cuh", "return misspelt", "return 2 * n")
        project.build()

        program = project.keep_only("carrier", "libunlisted.so")
        broken = project.root / "no NVRTC"
        broken.mkdir()
        (broken / os.environ["INLAY_TEST_NVRTC"]).touch()
        without = self.results(program, program.parent, broken)
        self.assertEqual((without["header"], without["recursive"]), ("60", "55"))
        self.assertRegex(without["too deep"], r"kernels\.hpp:\d+: .*recursion_limit")
        self.assertRegex(without["typed"], "(?i)nvrtc")
        self.assertRegex(without["unlisted"], r"unlisted\.cu .* sm_90; add 90 to PRECOMPILE")

        self.assertEqual(self.results(program, program.parent), {**without, "typed": "11", "unlisted": "-10"})


if __name__ == "__main__":
    unittest.main()
