"""Times `adlift report` on two large results, and Chromium on the pages that it writes."""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from adlift.report.results import Results
from harness.made_up_results import placement_rows, study_rows, write_export


def main() -> None:
    print("50 studies of 200 features")
    measure([study_rows(f"study {n}", features=200) for n in range(50)])
    print("A portfolio of 40 placements")
    measure(
        [placement_rows(f"c{n}", 200 * (n + 1), decision="test", features=40) for n in range(40)]
    )


def measure(studies: list[Results]) -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_export(folder, *studies)
        report = folder / "report.html"
        started = time.perf_counter()
        command = [sys.executable, "-m", "adlift.cli", "report", "--export", temporary]
        subprocess.run([*command, "--out", str(report)], check=True)
        print(f"written in {time.perf_counter() - started:.1f} s")
        print(f"{report.stat().st_size / 1e6:.1f} MB, {report.read_text().count('<svg')} charts")

        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            started = time.perf_counter()
            page.goto(report.as_uri())
            print(f"opens in {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
