import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from netgent.executor.secrets import Secrets

SECRET = "gr\u00fcn & (pa55)+/~word??>"


@pytest.mark.parametrize(
    "form",
    [
        *(SECRET, quote(SECRET), quote(SECRET, safe="()").lower(), quote_plus(quote_plus(SECRET))),
        *(html.escape(SECRET), json.dumps(SECRET)[1:-1]),
    ],
)
def test_a_secret_is_masked_however_it_is_escaped(form):
    assert Secrets({"password": SECRET}, []).mask(f"<{form}>") == "<***>"


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode])
def test_a_secret_is_masked_inside_longer_base64(user, encode):
    text = encode(f"{user}{SECRET}:more".encode()).decode()
    for form in (text, quote(text, safe="")):
        before, _, after = Secrets({"password": SECRET}, []).mask(form).partition("***")
        assert len(before) <= 6 and 0 < len(after.replace("%3D", "")) <= 10
