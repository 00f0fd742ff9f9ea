"""Tests inlay_add_kernels as a user meets it. CTest runs one class at a time."""

import os
import re
import shutil
import unittest
from pathlib import Path

from consumer import BUILD, CAN_PRECOMPILE, CLANG, SOURCE, TRANSPILER, CommandError, Consumer

# What project/main.cpp prints in a build with NDEBUG.
REPORT = {
    "cxx_flags": "1",
    "target": "2",
    "option": "3",
    "source": "4",
    "dependency": "5",
    "library": "60",
    "header": "7",
    "intrinsic": "8",
    "awkward": 'a $b\\"[c]',
    "ndebug": "1",
    "cxx23": "1",
}
COMPILING = "Building CXX|Compiling object"  # the second with short folders for objects
PREAMBLE = "cmake_minimum_required(VERSION 3.25)\nproject(small CXX)\nfind_package(inlay REQUIRED)\n"


class ConsumerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.project = Consumer()
        self.addCleanup(self.project.close)
        self.expected = dict(REPORT)

    def copy_project(self) -> None:
        shutil.copytree(Path(__file__).with_name("project"), self.project.source)

    def assert_transpiles(self, **changes: str) -> str:
        """Builds, and checks that the device reports these changes and no other. Returns the build's log."""
        log = self.project.build()
        self.assertEqual(log.count("Transpiling kernels.cu"), 1, log)
        self.expected.update(changes)
        lines = self.project.run(self.project.binary / "app").splitlines()
        self.assertEqual(dict(line.split("=", 1) for line in lines), self.expected)
        return log

    def assert_up_to_date(self) -> None:
        self.assertNotRegex(self.project.build(), f"Transpiling|{COMPILING}|Linking")

    def check_first_build(self) -> None:
        log = self.assert_transpiles()
        self.assertEqual(len(re.findall(COMPILING, log)), 3, f"each source is compiled once:\n{log}")
        generated = (self.project.binary / "generated/kernels.cu").read_text()
        self.assertRegex(generated, r"__device__ .*fromLibrary")

    def check_reruns(self) -> None:
        project = self.project
        self.assert_up_to_date()
        project.write("include/unused.hpp", "")
        project.configure("-DUNRELATED=1")
        self.assert_up_to_date()

        project.edit("include/value.hpp", "7", "17")
        self.assert_transpiles(header="17")
        project.edit("include/tuned_value.cuh", "8", "18")
        self.assert_transpiles(intrinsic="18")
        project.edit("inlay.yaml", "tunedA", "tunedB")
        self.assert_transpiles(intrinsic="-18")
        project.edit("physics/private/gravity.hpp", "10", "100")
        self.assert_transpiles(library="600")
        project.configure("-DFROM_TARGET=12")
        self.assert_transpiles(target="12")

        project.edit("inlay.yaml", "intrinsics:", "# A comment changes no glue.\nintrinsics:")
        self.assertNotRegex(self.assert_transpiles(), COMPILING)
        self.assert_up_to_date()


class InstalledWithNinjaAndGcc(ConsumerTest):
    def test(self) -> None:
        self.copy_project()
        prefix = self.project.install_inlay()
        # GNU ld lists a library's path without escaping its spaces, so every build would link again.
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF"]
        self.project.configure_with_package(prefix, "-GNinja", "-DCMAKE_CXX_COMPILER=g++", *options)
        self.check_first_build()
        self.check_reruns()


class BuildTreeWithMakeAndClang(ConsumerTest):
    def test(self) -> None:
        self.copy_project()
        self.project.configure_with_package(BUILD, "-GUnix Makefiles", f"-DCMAKE_CXX_COMPILER={CLANG}")
        self.expected["ndebug"] = "0"
        self.check_first_build()
        self.check_reruns()


class ScannedWithNinjaAndClang(ConsumerTest):
    """From version 3.28, CMake scans for modules, and the commands name a file that does not exist yet."""

    def test(self) -> None:
        self.copy_project()
        self.project.configure_with_package(
            BUILD, "-GNinja", f"-DCMAKE_CXX_COMPILER={CLANG}", "-DCMAKE_POLICY_DEFAULT_CMP0155=NEW"
        )
        self.assert_transpiles(ndebug="0")


class Subdirectory(ConsumerTest):
    def test_without_clang_or_the_cuda_toolkit(self) -> None:
        self.copy_project()
        self.project.configure(
            "-GNinja",
            f"-DINLAY_SOURCE={SOURCE}",
            "-DINLAY_BUILD_TRANSPILER=OFF",
            TRANSPILER,
            "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON",
            "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON",
        )
        self.assertIn("no_toolkit.cpp", self.assert_transpiles(ndebug="0"))
        self.assertNotRegex(self.project.run("ldd", self.project.binary / "app"), "(?i)clang|llvm")
        self.project.edit("CMakeLists.txt", "INLINE none", "PRECOMPILE 90")
        with self.assertRaisesRegex(CommandError, r"built\s+with\s+the\s+CUDA\s+Toolkit"):
            self.project.configure()


class Targets(ConsumerTest):
    """Static and shared libraries, with generated and precompiled headers."""

    def setUp(self) -> None:
        super().setUp()
        project = self.project
        project.write(
            "CMakeLists.txt",
            PREAMBLE
            + """
            add_custom_command(OUTPUT made.hpp DEPENDS made.in VERBATIM
              COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/made.in" made.hpp)
            add_library(archive STATIC made.hpp)
            inlay_add_kernels(archive SOURCES first.cpp)
            inlay_add_kernels(archive SOURCES second.cpp OUTPUT second.cu)
            target_include_directories(archive PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
            target_compile_definitions(archive PRIVATE DEBUG=$<CONFIG:Debug>)
            target_precompile_headers(archive PRIVATE <inlay/inlay.hpp>)
            add_library(plugin SHARED)
            inlay_add_kernels(plugin SOURCES third.cpp)
            add_executable(app main.cpp)
            target_link_libraries(app PRIVATE archive plugin)
            """,
        )
        project.write("made.in", "constexpr int kMade = 10;\n")
        project.write("first.cpp", '#include "made.hpp"\nINLAY_ENTRY_POINT int first() { return kMade; }\n')
        project.write("second.cpp", "INLAY_ENTRY_POINT int second() { return DEBUG; }\n")
        project.write(
            "third.cpp", "#include <inlay/inlay.hpp>\nINLAY_ENTRY_POINT int third() { return 100; }\n"
        )
        project.write(
            "main.cpp",
            """
            #include <cstdio>
            #include <inlay/runtime.hpp>
            using inlay::launch;
            int first(), second(), third();
            int main() { std::printf("%d", launch<first>() + launch<second>() + launch<third>()); }
            """,
        )
        if CAN_PRECOMPILE:
            project.edit("CMakeLists.txt", "OUTPUT second.cu", "OUTPUT second.cu PRECOMPILE 90")

    def check_one_configuration(self, generator: str) -> None:
        self.project.configure_with_package(BUILD, f"-G{generator}")
        self.project.build()
        self.assertEqual(self.project.run(self.project.binary / "app"), "110")

    def test_ninja(self) -> None:
        self.check_one_configuration("Ninja")

    def test_make(self) -> None:
        self.check_one_configuration("Unix Makefiles")

    def test_two_configurations(self) -> None:
        project = self.project
        project.configure_with_package(BUILD, "-GNinja Multi-Config")
        for config, total in {"Debug": "111", "Release": "110"}.items():
            project.build("--config", config)
            self.assertEqual(project.run(project.binary / config / "app"), total)
            self.assertTrue((project.binary / config / "archive.cu").exists())


class SharedLibraries(ConsumerTest):
    def test_each_launches_its_own_kernel_of_an_inline_entry_point(self) -> None:
        project = self.project
        lines = [PREAMBLE, "add_executable(app main.cpp)"]
        project.write(
            "shared.hpp",
            """#include <inlay/launch.hpp>
            #include <inlay/attributes.hpp>
            inline int answer() { return 0; }
            INLAY_ENTRY_POINT inline int ask() { return answer(); }
            """,
        )
        for name, answer in {"one": 1, "two": 2}.items():
            lines += [
                f"add_library({name} SHARED)",
                f"inlay_add_kernels({name} SOURCES {name}.cpp CONFIG {name}.yaml)",
                f"target_link_libraries(app PRIVATE {name})",
            ]
            project.write(
                f"{name}.cpp", f'#include "shared.hpp"\nint {name}() {{ return inlay::launch<ask>(); }}\n'
            )
            project.write(f"{name}.yaml", f'intrinsics:\n  answer: {{constant: "{answer}"}}\n')
        project.write("CMakeLists.txt", "\n".join(lines))
        project.write(
            "main.cpp",
            '#include <cstdio>\nint one(), two();\nint main() { std::printf("%d %d", one(), two()); }\n',
        )
        project.configure_with_package(BUILD, "-GNinja")
        project.build()
        self.assertEqual(project.run(project.binary / "app"), "1 2")


class RelativeSources(ConsumerTest):
    def test_are_found_where_add_executable_finds_them(self) -> None:
        project = self.project
        project.write(
            "CMakeLists.txt",
            PREAMBLE
            + """
            configure_file(configured.in configured.cpp COPYONLY)
            configure_file(stale.in kernel.cpp COPYONLY)
            add_custom_command(OUTPUT made.cpp VERBATIM
              COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/made.in" made.cpp)
            add_executable(app main.cpp ./kernel.cpp made.cpp)
            inlay_add_kernels(app SOURCES "../my source/kernel.cpp" kernel.cpp configured.cpp made.cpp
              OPTIONS --line-directives --entry total)
            """,
        )
        project.write("configured.in", "int configured() { return 10; }\n")
        project.write("made.in", "int made() { return 200; }\n")
        project.write("stale.in", "#error the source folder's file comes first\n")
        project.write(
            "kernel.cpp",
            """#include <inlay/inlay.hpp>
            int configured(), made();
            INLAY_ENTRY_POINT int total() { return 3 + configured() + made(); }
            """,
        )
        project.write(
            "main.cpp",
            """#include <cstdio>
            #include <inlay/runtime.hpp>
            int total();
            int main() { std::printf("%d", inlay::launch<total>()); }
            """,
        )
        project.configure_with_package(BUILD, "-GNinja")
        log = project.build()
        self.assertEqual(len(re.findall(COMPILING, log)), 4, f"each source is compiled once:\n{log}")
        self.assertEqual(project.run(project.binary / "app"), "213")
        transpiler = os.environ["INLAY_TEST_TRANSPILER"]
        self.assertIn(
            "total()", project.run(transpiler, project.source / "kernel.cpp", "-p", project.binary, "--list")
        )
        self.assertRegex((project.binary / "app.cu").read_text(), r'#line 3 ".*/kernel\.cpp"')


class LibraryFileInSources(ConsumerTest):
    def test(self) -> None:
        project = self.project
        project.write(
            "CMakeLists.txt",
            PREAMBLE
            + """
            add_executable(app)
            inlay_add_kernels(app SOURCES main.cpp library/order.cpp BODIES_FROM library)
            add_subdirectory(library)
            target_link_libraries(app library)
            """,
        )
        project.write(
            "library/CMakeLists.txt",
            """add_compile_definitions(OF_FOLDER=1)
            add_library(library STATIC order.cpp)
            target_compile_definitions(library PRIVATE OF_TARGET=20)
            target_include_directories(library PRIVATE private)
            set_source_files_properties(order.cpp PROPERTIES COMPILE_DEFINITIONS OF_SOURCE=300)
            target_compile_options(library PRIVATE -DOF_OPTION=50000)
            set_target_properties(library PROPERTIES COMPILE_FLAGS -DOF_FLAGS=600000)
            find_package(OpenMP REQUIRED)
            target_link_libraries(library PRIVATE OpenMP::OpenMP_CXX)
            """,
        )
        project.write("library/private/base.hpp", "constexpr int kBase = 4000;\n")
        project.write(
            "library/order.cpp",
            """#include "base.hpp"
            static_assert(_OPENMP > 0);
            int order() { return OF_FLAGS + OF_OPTION + kBase + OF_SOURCE + OF_TARGET + OF_FOLDER; }
            """,
        )
        project.write(
            "main.cpp",
            """#include <cstdio>
            #include <inlay/runtime.hpp>
            int order();
            INLAY_ENTRY_POINT int total() { return order(); }
            int main() { std::printf("%d %d", total(), inlay::launch<total>()); }
            """,
        )
        project.configure_with_package(BUILD, "-GNinja")
        self.assertNotIn("warning", project.build())
        self.assertEqual(project.run(project.binary / "app"), "654321 654321")


class Mistakes(ConsumerTest):
    def configure(self, calls: str) -> None:
        self.project.write("CMakeLists.txt", f"{PREAMBLE}add_executable(app)\n{calls}\n")
        self.project.configure_with_package(BUILD, "-GNinja")

    def test_in_the_call(self) -> None:
        self.project.write("main.cpp", "int main() {}\n")
        call = "inlay_add_kernels(app SOURCES main.cpp"
        for calls, message in {
            "inlay_add_kernels(other SOURCES main.cpp)": "there is no target 'other'",
            "inlay_add_kernels(app)": "SOURCES is required",
            "inlay_add_kernels(app main.cpp)": "unexpected arguments: main.cpp",
            f"{call} CONFIG)": "CONFIG needs a value",
            f"{call} INLINE some)": "must be bound, all or none",
            f"{call} PRECOMPILE 90 native)": "PRECOMPILE has 'native', but takes architectures",
            f"{call} BODIES_FROM absent)": "'absent', which is not a target",
            f"{call} BODIES_FROM inlay::runtime)": "which this build does not compile",
            f"{call})\n{call})": "give another OUTPUT",
        }.items():
            with self.subTest(calls), self.assertRaisesRegex(CommandError, message.replace(" ", r"\s+")):
                self.configure(calls)

    def test_in_a_source_fail_every_build_until_mended(self) -> None:
        self.project.write(
            "main.cpp",
            """#include <inlay/inlay.hpp>
            int absent();
            INLAY_ENTRY_POINT int f() { return absent(); }
            int main() {}
            """,
        )
        self.configure("inlay_add_kernels(app SOURCES main.cpp)")
        for _ in range(2):
            with self.assertRaisesRegex(CommandError, r"main\.cpp:3:\d+: error: .*absent"):
                self.project.build()
        self.project.edit("main.cpp", "int absent();", "int absent() { return 1; }")
        self.assertIn("Linking", self.project.build())


if __name__ == "__main__":
    unittest.main()
