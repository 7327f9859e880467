import subprocess
import sys
import zipfile

import psutil

from tests.helpers import ROOT
from tests.servers import dashboard


def test_the_wheel_serves_every_page_on_loopback(visit, tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)  # by way of the source archive
    wheel = zipfile.ZipFile(next(tmp_path.glob("*.whl")))
    assert {name.partition("/")[0].partition("-")[0] for name in wheel.namelist()} == {"similarity"}
    wheel.extractall(site := tmp_path / "site")

    code = f"import similarity.cli as c; assert c.__file__.startswith({str(site)!r}); c.main()"
    with dashboard(
        {"PYTHONPATH": str(site)}, command=[sys.executable, "-c", code], cwd=tmp_path
    ) as address:
        visit(address + "/geometry").sees("0.98521")
        visit(address + "/documents").sees("distance favours short documents")
        visit(address).sees("also had Frosting").sees("500MB per file").click("Share").download(
            "as a report"
        )
        (server,) = [p for p in psutil.Process().children() if code in p.cmdline()]
        assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {
            "127.0.0.1"
        }
