import pytest

from page.config import read_config


def test_pasted_values_are_trimmed():
    config = read_config(
        {"LONGPLAY_ENDPOINT_URL": " http://127.0.0.1:8000\n", "HF_TOKEN": "hf_a\n"}
    )
    assert str(config.endpoint_url) == "http://127.0.0.1:8000/"
    assert config.token.get_secret_value() == "hf_a"


@pytest.mark.parametrize("url", ["", "hf_pasted_in_the_wrong_box"])
def test_a_bad_variable_is_named_but_not_quoted(url):
    with pytest.raises(ValueError, match="LONGPLAY_ENDPOINT_URL") as caught:
        read_config({"LONGPLAY_ENDPOINT_URL": url})
    assert "hf_" not in str(caught.value)
