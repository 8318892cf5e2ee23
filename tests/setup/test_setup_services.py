"""The files that keep Fieldpost running. No service manager is ever asked to run one."""

import plistlib
import shutil
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import PureWindowsPath
from xml.etree import ElementTree

import pytest

from gateway.setup.service_files import windows_task
from tests.support.setup_pages import Organiser, computer

ODD = 'our club & "co" 100% $HOME'


@pytest.mark.parametrize("folder", ["my programs", "o'brien 5%"])
def test_systemd_reads_the_unit_and_finds_the_same_words_in_it(tmp_path, folder):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed.")
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    service = replace(computer(tmp_path), python=python).service_for(tmp_path / ODD)
    service.write()
    places = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "SYSTEMD_LOG_LEVEL": "debug"}
    verify = [shutil.which("systemd-analyze"), "--user", "--man=no", "--generators=no", "verify", service.path]
    checked = subprocess.run(verify, env=places, capture_output=True, text=True)
    assert checked.returncode == 0 and f"{service.path}:" not in checked.stderr, checked.stderr[-2000:]
    line = next(line for line in checked.stdout.splitlines() if "Command Line:" in line and "gateway.cli" in line)
    assert f'"{python}" -P' in line
    assert line.replace("\\", "").replace("$$", "$").endswith(f'--home "{tmp_path / ODD}" serve')


def test_the_launchd_agent_is_a_plist_with_each_word_apart(tmp_path):
    service = computer(tmp_path, "darwin").service_for(tmp_path / ODD)
    agent = plistlib.loads(service.content)
    assert agent["ProgramArguments"][-3:] == ["--home", str(tmp_path / ODD), "serve"]
    assert agent["KeepAlive"] and service.path == tmp_path / "Library/LaunchAgents" / f"{agent['Label']}.plist"


def test_the_windows_task_quotes_its_paths_and_has_no_time_limit():
    home = str(PureWindowsPath("C:/Users/Zoë Ash/R&D club"))
    task = ElementTree.fromstring(windows_task(r"PC\Zoë", [r"C:\Program Files\pythonw.exe", "--home", home], home))
    texts = {element.tag.partition("}")[2]: element.text for element in task.iter()}
    assert (texts["Command"], texts["Arguments"]) == (r'"C:\Program Files\pythonw.exe"', f'--home "{home}"')
    assert (texts["WorkingDirectory"], texts["ExecutionTimeLimit"], texts["UserId"]) == (home, "PT0S", r"PC\Zoë")


def test_two_homes_of_one_name_have_a_service_each(tmp_path):
    assert len({computer(tmp_path).service_for(tmp_path / place / "club").path for place in "ab"}) == 2


def test_the_page_writes_the_file_and_its_command_really_serves(tmp_path):
    """The test plays launchd's part: it runs what the file says, as a child of its own."""

    def run(words):
        if words[1] == "bootstrap":
            command = plistlib.loads(next(tmp_path.rglob("*.plist")).read_bytes())["ProgramArguments"]
            child = children.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
            children.callback(child.kill)
        else:
            children.close()

    with ExitStack() as children, Organiser(tmp_path, platform="darwin", run=run) as organiser:
        (organiser.home / "fieldpost.toml").write_text('address = "orders@club.example"\n[smtp]\nenabled = false\n')
        assert "It is running" in organiser.begin().follow("Keep it running").press("Keep Fieldpost").wait().text
        assert "It has stopped" in organiser.open("/running").press("Stop it").text
    assert not list(tmp_path.rglob("*.plist"))


def test_a_computer_with_no_service_manager_is_told_how_to_run_it_by_hand(organiser):
    organiser.rehearse().open("/running").press("Keep Fieldpost", {"monitor-ping_url": "nonsense"})
    assert list(organiser.errors) == ["monitor-ping_url"]
    organiser.press("Keep Fieldpost", {"monitor-ping_url": ""}).wait()
    assert "no service manager" in organiser.text and f"fieldpost --home '{organiser.home}' serve" in organiser.text
