"""The command against the fake Hub, through the real client."""

import re
import shutil
import textwrap

import pytest
from huggingface_hub import HfApi, constants

from streaming.deploy import trial
from streaming.errors import LongplayError
from streaming.home import bundled_root
from tests.deploy.conftest import files_in, write_card
from tests.deploy.fake_hub import IDLE_TOKEN, OWNER_TOKEN, SPACE_TOKEN, Refusal, Repo

MODEL, SPACE = ("model", "ann/mira"), ("space", "ann/mira")
READS = {"whoami", "info", "get_endpoint", "hardware", "pairs"}


def assert_deployed(hub):
    endpoint = hub.endpoints["mira"]
    assert endpoint.states == ["running"]
    assert endpoint.config["model"]["revision"] == hub.repos[MODEL].sha
    assert hub.repos[SPACE].variables == {"LONGPLAY_ENDPOINT_URL": endpoint.url}
    assert hub.repos[SPACE].secrets == {"HF_TOKEN": SPACE_TOKEN}
    assert "app.py" in hub.repos[SPACE].files


def test_a_first_run_makes_a_private_endpoint_that_scales_to_zero(hub, deploy):
    result = deploy()
    assert_deployed(hub)
    config = hub.endpoints["mira"].config
    assert config["type"] == "private"
    assert (config["model"]["framework"], config["model"]["task"]) == ("pytorch", "custom")
    assert config["compute"]["accelerator"] == "gpu"
    assert config["compute"]["scaling"] == {
        "minReplica": 0,
        "maxReplica": 1,
        "scaleToZeroTimeout": 15,
        "measure": {"pendingRequests": 1.5},
    }
    assert (hub.repos[MODEL].private, hub.repos[SPACE].private) == (True, False)
    for shown in ("initializing", "running", "'Come in.'", f"{hub.url}/spaces/ann/mira"):
        assert shown in result.output
    assert "hf_" not in result.output


def test_the_upload_is_what_the_dry_run_writes(hub, deploy, dry_run, configure, tiny_folder):
    configure(f"model: {tiny_folder}")
    out = dry_run()
    deploy()
    assert hub.blobs
    for key, folder in ((MODEL, "model"), (SPACE, "space")):
        assert hub.repos[key].files == files_in(out / folder) | {".gitattributes": b""}


def test_the_trial_is_a_request_that_the_service_answers(hub, deploy, make_service):
    hub.answer = make_service().answer
    deploy()
    assert_deployed(hub)


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_the_price_is_stated_and_nothing_changes_without_a_yes(hub, deploy, answer):
    result = deploy("--gpu", "nvidia-l4", "--max-replicas", 3, answer=answer)
    assert result.exit_code == 1
    assert "$0.85 an hour on nvidia-l4 while awake, up to $2.55 with 3 replicas" in result.output
    assert set(hub.calls) <= READS


def test_yes_states_the_price_and_does_not_ask(hub, deploy):
    assert "$0.55 an hour" in deploy("--yes", answer="").output
    assert_deployed(hub)


def test_a_run_with_nothing_new_restarts_nothing(hub, deploy, monkeypatch):
    deploy()
    hub.calls.clear()
    monkeypatch.delenv("LONGPLAY_SPACE_TOKEN")
    assert "cannot chat" not in deploy().output
    assert set(hub.calls) <= READS | {"validate", "preupload", "lfs_batch", "turn"}
    assert_deployed(hub)


def test_a_second_run_updates_in_place_and_keeps_the_machine(hub, deploy, fork):
    deploy("--gpu", "nvidia-l4", "--region", "us", "--max-replicas", 4)
    endpoint = hub.endpoints["mira"]
    endpoint.config["compute"]["scaling"] |= {"scaleToZeroTimeout": 60, "minReplica": 1}
    result = deploy("--character", write_card(fork / "nia.json", name="Nia"))
    assert_deployed(hub)
    assert hub.endpoints["mira"] is endpoint
    assert b"# Nia" in hub.repos[MODEL].files["README.md"]
    assert "up to $3.40 with 4 replicas; nothing after 60 idle minutes" in result.output
    compute = endpoint.config["compute"]
    assert (compute["instanceType"], compute["geoRegion"]) == ("nvidia-l4", "us")
    assert (compute["scaling"]["minReplica"], compute["scaling"]["maxReplica"]) == (0, 4)


@pytest.mark.parametrize(
    ("flag", "value"), [("--max-replicas", 7), ("--gpu", "nvidia-l4"), ("--region", "eu")]
)
def test_a_new_machine_needs_no_new_files(hub, deploy, flag, value):
    deploy()
    deploy(flag, value)
    assert f": {value!r}" in repr(hub.endpoints["mira"].config["compute"])


def test_old_code_and_weights_go_and_the_owners_files_stay(hub, deploy):
    deploy()
    files = hub.repos[MODEL].files
    files |= dict.fromkeys(["streaming/old.py", "weights/model.safetensors", "notes.md"], b"old")
    deploy()
    assert [name for name in files if files[name] == b"old"] == ["notes.md"]


@pytest.mark.parametrize("state", ["paused", "scaledToZero", "updateFailed"])
def test_an_endpoint_that_is_not_running_is_brought_back(hub, deploy, state):
    deploy()
    hub.endpoints["mira"].states = [state]
    deploy()
    assert_deployed(hub)
    assert len(hub.turns) == 2
    assert hub.calls.count("create_endpoint") == 1


@pytest.mark.parametrize(
    ("step", "status", "said", "code"),
    [
        ("whoami", 401, "Invalid credentials", "bad_token"),
        ("get_endpoint", 401, "Unauthorized", "bad_token"),
        ("get_endpoint", 403, "Missing permissions", "forbidden"),
        ("create_repo", 409, "You already created this repo", "conflict"),
        ("commit", 401, "Invalid credentials", "bad_token"),
        ("commit", 500, "Internal error", "hub_error"),
        ("create_endpoint", 402, "No credit", "payment_required"),
        ("create_endpoint", 403, "Payment method required for namespace: ann", "payment_required"),
        ("create_endpoint", 409, "Quota exceeded for nvidia-t4", "conflict"),
        ("turn", 400, "persona_too_long: shorten the card", "turn_failed"),
        ("create_space", 402, "Subscribe to PRO", "payment_required"),
        ("set_pair", 500, "Internal error", "hub_error"),
    ],
)
def test_a_refusal_is_explained_and_the_next_run_finishes(hub, deploy, step, status, said, code):
    hub.refusals[step] = Refusal(status, said)
    with pytest.raises(LongplayError, match=f"^{code}: .*{status}") as caught:
        deploy()
    assert step == "whoami" or said in str(caught.value)
    deploy()
    assert_deployed(hub)


def test_a_refused_space_says_how_to_use_the_endpoint_without_it(hub, deploy):
    hub.refusals["create_space"] = Refusal(402, "Subscribe to PRO")
    with pytest.raises(LongplayError, match=rf"--no-space.*={hub.url}/hosted/1"):
        deploy()
    assert deploy("--no-space").exit_code == 0
    assert SPACE not in hub.repos


def test_a_failed_start_gives_the_reason_and_the_next_run_replaces_it(hub, deploy):
    deploy()
    old_url = hub.endpoints.pop("mira").url
    hub.start[-1] = "failed"
    with pytest.raises(LongplayError, match=r"^endpoint_failed: .*out_of_memory"):
        deploy("--max-replicas", 2)
    assert hub.repos[SPACE].variables["LONGPLAY_ENDPOINT_URL"] == old_url
    hub.start[-1] = "running"
    assert "delete mira, which failed to start" in deploy().output
    assert_deployed(hub)
    assert hub.endpoints["mira"].config["compute"]["scaling"]["maxReplica"] == 2


def test_a_failed_update_is_reported(hub, deploy):
    deploy()
    hub.start[-1] = "updateFailed"
    with pytest.raises(LongplayError, match=r"^endpoint_failed: mira is updateFailed"):
        deploy("--max-replicas", 2)


def test_waiting_ends_and_the_next_run_waits_on(hub, deploy, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(trial, "PATIENCE_SECONDS", 0)
        with pytest.raises(LongplayError, match=r"^endpoint_timeout: .*billing"):
            deploy()
    deploy()
    assert_deployed(hub)
    assert "update_endpoint" not in hub.calls


def test_an_answer_from_another_engine_is_not_taken_for_a_reply(hub, deploy):
    hub.answer = lambda body: {"choices": []}
    with pytest.raises(LongplayError, match=r"^turn_failed"):
        deploy()
    assert SPACE not in hub.repos


def test_a_lost_large_file_is_explained(hub, deploy, configure, tiny_folder):
    configure(f"model: {tiny_folder}")
    hub.refusals["lfs_put"] = Refusal(400, "The upload was cut short")
    with pytest.raises(LongplayError, match=r"^upload_failed: .*model\.safetensors"):
        deploy()
    deploy()
    assert_deployed(hub)


def test_a_dropped_connection_is_explained(hub, deploy, monkeypatch):
    monkeypatch.setattr(hub, "verify_request", lambda *_: False)
    with pytest.raises(LongplayError, match=r"^hub_unreachable: logging in"):
        deploy()


@pytest.mark.parametrize(
    ("variable", "token", "message"),
    [
        ("HF_TOKEN", "", "not logged in"),
        ("HF_TOKEN", "expired", "401"),
        ("LONGPLAY_SPACE_TOKEN", "expired", "LONGPLAY_SPACE_TOKEN failed with 401"),
        ("LONGPLAY_SPACE_TOKEN", f"“{SPACE_TOKEN}”", "stray characters"),
    ],
)
def test_a_bad_token_stops_it_before_any_change(hub, deploy, monkeypatch, variable, token, message):
    monkeypatch.setenv(variable, token)
    with pytest.raises(LongplayError, match=f"^bad_token: .*{message}"):
        deploy()
    assert set(hub.calls) <= READS


def test_the_space_never_gets_the_owners_token_unasked(hub, deploy, monkeypatch):
    monkeypatch.delenv("LONGPLAY_SPACE_TOKEN")
    assert "cannot chat until it has a token" in deploy("--yes").output
    assert hub.repos[SPACE].secrets == {}
    assert OWNER_TOKEN not in repr([hub.repos, hub.endpoints])


def test_asking_for_a_write_token_in_the_space_brings_a_warning(hub, deploy, monkeypatch):
    assert "can write" not in deploy(answer="n\n").output
    monkeypatch.setenv("LONGPLAY_SPACE_TOKEN", OWNER_TOKEN)
    assert "can write to your account" in deploy().output.split("Deploy at this price?")[0]
    assert hub.repos[SPACE].secrets == {"HF_TOKEN": OWNER_TOKEN}


def test_the_trial_proves_the_spaces_token(hub, deploy, monkeypatch):
    monkeypatch.setenv("LONGPLAY_SPACE_TOKEN", IDLE_TOKEN)
    with pytest.raises(LongplayError, match=r"^forbidden: .*set LONGPLAY_SPACE_TOKEN"):
        deploy()
    assert SPACE not in hub.repos


@pytest.mark.parametrize("key", [MODEL, SPACE])
def test_another_project_of_the_same_name_is_left_alone(hub, deploy, key):
    hub.repos[key] = Repo(files={"README.md": b"Mine", "app.py": b"print()"})
    with pytest.raises(LongplayError, match=r"^name_taken"):
        deploy()
    assert set(hub.calls) <= READS


def test_an_endpoint_of_another_repository_is_left_alone(hub, deploy):
    deploy()
    hub.endpoints["mira"].config["model"]["repository"] = "ann/other"
    with pytest.raises(LongplayError, match=r"^name_taken: .*ann/other"):
        deploy()


def test_what_the_owner_made_public_is_named_before_the_question(hub, deploy):
    hub.repos[MODEL], hub.repos[SPACE] = Repo(private=False), Repo(private=True)
    deploy()
    hub.endpoints["mira"].config["type"] = "authenticated"
    output = deploy(answer="n\n").output
    assert f"update {hub.url}/ann/mira (public" in output
    assert "The endpoint is not private" in output
    assert "Anyone who opens the Space" not in output


@pytest.mark.parametrize("repo", [None, Repo(private=True), Repo(gated="manual")])
def test_a_model_that_the_endpoint_cannot_download_is_refused(hub, deploy, configure, repo):
    configure("model: maker/base")
    hub.repos["model", "maker/base"] = repo
    with pytest.raises(LongplayError, match=r"^bad_model: .*hf download maker/base"):
        deploy()
    assert set(hub.calls) <= READS
    hub.repos["model", "maker/base"] = Repo()
    deploy()
    assert_deployed(hub)


@pytest.mark.parametrize("flags", [("--gpu", "t4"), ("--gpu", "nvidia-l4", "--region", "eu")])
def test_a_gpu_that_is_not_offered_lists_those_that_are(deploy, flags):
    with pytest.raises(LongplayError, match=r"^bad_gpu: .*takes nvidia-t4 \(\$0.55 an hour\)"):
        deploy(*flags)


def test_every_repository_name_gets_an_endpoint_of_its_own(hub, deploy):
    names = ["Mira_v1.2", "mira_v1_2", "_", "m" * 95 + "a", "m" * 95 + "b"]
    for name in names:
        deploy("--no-space", repo=f"ann/{name}")
    assert len(hub.endpoints) == len(names)


def test_the_guides_custom_container_survives_a_later_run(hub, deploy, fork):
    deploy()
    guide = (bundled_root() / "docs" / "deploy.md").read_text()
    [snippet] = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    assert HfApi().endpoint == hub.url
    assert constants.INFERENCE_ENDPOINTS_ENDPOINT.startswith(hub.url)
    exec(textwrap.dedent(snippet).replace("OWNER", "ann"), {})
    deploy("--character", shutil.copy(fork / "model_card/characters/mira.json", fork / "new.json"))
    assert_deployed(hub)
    model = hub.endpoints["mira"].config["model"]
    assert model["image"]["custom"]["healthRoute"] == "/health"
    assert model["env"] == {"LONGPLAY_PROXY_AUTH": "true"}
