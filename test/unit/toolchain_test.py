"""inlay reads a source for the system that the host's compiler builds for."""

import json
import shutil
import unittest

from workspace import HEADER, Workspace

CLANG = shutil.which("clang++-22") or shutil.which("clang++-19")


class Toolchain(Workspace):
    def compiler_with(self, flags: str) -> str:
        """A compiler that always has these flags, as another installation has its own folders."""
        path = self.write("other-c++", f'#!/bin/sh\nexec g++ {flags} "$@"\n')
        path.chmod(0o755)
        return str(path)

    def test_takes_the_compilers_own_headers(self) -> None:
        self.write("system/c++/own.h", "constexpr int kOwn = 41;\n")
        self.write("a.cpp", HEADER + "#include <own.h>\nINLAY_ENTRY_POINT int f() { return kOwn; }\n")
        self.inlay("a.cpp", "-o", "k.cu", status=1)
        self.inlay(
            "a.cpp", "-o", "k.cu", "--compiler", self.compiler_with(f"-isystem {self.folder}/system/c++")
        )
        self.assertIn("41", (self.folder / "k.cu").read_text())

    @unittest.skipUnless(CLANG, "only Clang builds for any target")
    def test_follows_the_target_of_the_compile_database(self) -> None:
        source = "static_assert(char(-1) > 0 && __LDBL_MANT_DIG__ == 113);\n"
        self.write("a.cpp", source + "int f(char c) { return c; }\n")
        self.write("inlay.yaml", "entry_points: [f]\n")
        for target, status in ("", 1), ("--target=aarch64-linux-gnu", 0), ("-target aarch64-linux-gnu", 0):
            entry = {"directory": str(self.folder), "file": "a.cpp", "command": f"{CLANG} {target} a.cpp"}
            self.write("compile_commands.json", json.dumps([entry]))
            self.inlay("a.cpp", "-o", "k.cu", "-c", "inlay.yaml", "-p", ".", status=status)

    def test_paths_in_a_database_start_from_its_folder(self) -> None:
        self.write("build/root/usr/include/own.h", "constexpr int kOwn = 41;\n")
        self.write("a.cpp", "#include <own.h>\nint f() { return kOwn; }\n")
        self.write("inlay.yaml", "entry_points: [f]\n")
        self.compiler_with("")
        for flag in "--sysroot=root", "--sysroot root":
            command = f"../other-c++ {flag} -c ../a.cpp"
            entry = {"directory": str(self.folder / "build"), "file": "../a.cpp", "command": command}
            self.write("build/compile_commands.json", json.dumps([entry]))
            self.assertIn("41", self.inlay("-p", "build", "-c", "inlay.yaml").stdout)

    def test_refuses_other_systems_in_one_line(self) -> None:
        self.write("a.cpp", HEADER + "INLAY_ENTRY_POINT int f() { return 1; }\n")
        self.write("c++/v1/__config", "")
        for flags, cause in (f"-isystem {self.folder}/c++/v1", "uses libc\\+\\+"), ("-m32", "not 64-bit"):
            printed = self.inlay(
                "a.cpp", "-o", "k.cu", "--compiler", self.compiler_with(flags), status=1
            ).stderr
            self.assertRegex(printed, f"^inlay: error: the compiler of 'a.cpp' .*{cause}.*\n$")

    def test_passes_over_a_list_of_modules_that_is_not_written_yet(self) -> None:
        self.write("a.cpp", HEADER + "INLAY_ENTRY_POINT int f() { return 1; }\n")
        self.inlay("a.cpp", "-o", "k.cu", "--", "@a.cpp.o.modmap")
        self.assertIn("missing.rsp", self.inlay("a.cpp", "-o", "k.cu", "--", "@missing.rsp", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
