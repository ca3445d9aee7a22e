import json
import shutil

import pytest

from tests.space.browser.firefox import ENTER, firefox
from tests.space.browser.visitor import SETTLED

pytestmark = pytest.mark.browser

TEXTS = "[...document.querySelectorAll('.turn .words')].map((words) => words.textContent).join('|')"


def test_the_main_path_in_firefox(server, tracker, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on the PATH")

    def shows(*texts):
        tab.wait_for(f"{TEXTS} === {json.dumps('|'.join(['Take this. [gold +9]', *texts]))}")

    def value(selector):
        return tab.evaluate(f"document.querySelector('{selector}').value")

    with firefox(program, tmp_path) as tab:
        tab.open(server.url)
        shows()
        tab.click("#message")
        tracker.hold()
        tab.type(f"[gold -3]{ENTER}")
        shows("[gold -3]", "Very well.")
        tab.click("#stop")
        tab.wait_for(SETTLED)
        tracker.finish()
        tab.click(".latest [data-command*=continue]")
        shows("[gold -3]", "Very well.Very well.")
        tab.wait_for(SETTLED)
        tab.click("#message")
        tab.type("Half a thou")
        tab.open(server.url)
        shows("[gold -3]", "Very well.Very well.")
        tab.wait_for(SETTLED)
        assert (value("#message"), value("[data-field=gold] input")) == ("Half a thou", "17")
        tab.click(".latest [data-command*=undo]")
        shows()
        tab.wait_for(SETTLED)
        tab.click("#ending [data-command*=restore]")
        shows("[gold -3]", "Very well.Very well.")
