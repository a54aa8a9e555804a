"""Times `adlift report` on 50 studies of 200 features, and Chromium on the page that it writes."""

import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from harness.made_up_results import study_rows, write_export


def main() -> None:
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_export(folder, *(study_rows(f"study {n}", features=200) for n in range(50)))
        report = folder / "report.html"
        started = time.perf_counter()
        command = [sys.executable, "-m", "adlift.cli", "report", "--export", temporary]
        subprocess.run([*command, "--out", str(report)], check=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{time.perf_counter() - started:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU"
        )
        print(f"{report.stat().st_size / 1e6:.1f} MB, {report.read_text().count('<svg')} charts")

        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            started = time.perf_counter()
            page.goto(report.as_uri())
            print(f"opens in {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
