"""Follows the README and the two walk-throughs as a reader would.

A code block whose language is followed by a name is saved under that name. In a `console` block, each
line that starts with `$` is run, and must print the lines below it, where `...` stands for any lines or,
within a line, for any text.
"""

import os
import re
import shlex
import unittest
from pathlib import Path

from consumer import BUILD, PACKAGE_HAS_TRANSPILER, SOURCE, Consumer

BLOCK = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@unittest.skipUnless(PACKAGE_HAS_TRANSPILER, "the pages assume a whole installation")
class Manual(unittest.TestCase):
    def follow(self, page: str) -> Consumer:
        consumer = Consumer()
        self.addCleanup(consumer.close)
        blocks = BLOCK.findall((SOURCE / page).read_text())
        self.assertIn("console", [language for language, _, _ in blocks])
        for language, name, text in blocks:
            if name:
                consumer.write(name, text)
            elif language == "console":
                for command, output in COMMAND.findall(text):
                    self.expect_output(consumer, command, output)
        return consumer

    def expect_output(self, consumer: Consumer, command: str, output: str) -> None:
        programs = Path(os.environ["INLAY_TEST_TRANSPILER"]).parent
        settings = [f"PATH={programs}:{os.environ['PATH']}", f"CMAKE_PREFIX_PATH={BUILD}"]
        printed = consumer.run("env", "-C", consumer.source, *settings, "sh", "-c", command)
        pattern = "".join(
            "(?:.*\n)*" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
            for line in output.splitlines()
        )
        self.assertTrue(re.fullmatch(pattern, printed), f"{shlex.quote(command)} printed:\n{printed}")

    def test_the_readme(self) -> None:
        consumer = self.follow("README.md")
        [kernel] = [
            text for kind, _, text in BLOCK.findall((SOURCE / "README.md").read_text()) if kind == "cuda"
        ]
        self.assertIn(kernel, (consumer.source / "build" / "app.cu").read_text())

    def test_the_tutorial(self) -> None:
        self.follow("docs/tutorial.md")

    def test_an_existing_library(self) -> None:
        self.follow("docs/existing-library.md")


if __name__ == "__main__":
    unittest.main()
