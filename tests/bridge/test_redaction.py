import pytest

from hookshift.bridge.text.redaction import redacted

SECRET = "Zq9xW8vU7tS6rQ5pO4nM3lK2"


@pytest.mark.parametrize(
    "shape",
    [
        "export API_KEY=%s",
        "db_password: '%s and more'",
        '{"accessToken": "%s"}',
        '{\\"client_secret\\":\\"%s\\"}',
        "AWS_SECRET_ACCESS_KEY = %s",
        "STRIPE_KEY=%s",
        "curl -H 'Authorization: Basic %s'",
        "curl -u me:%s example.com",
        "Bearer %s",
        "https://example.com/?a=1&token=%s&b=2",
        "postgres://me:%s@example.com/db",
        "login --password %s",
        "-----BEGIN RSA PRIVATE KEY-----\n%s\n",
        "eyJhbGciOiJIUzI1.eyJzdWIiOiIx.%s",
        "ghp_%s",
        "sk-ant-api03-%s",
        "xoxb-%s",
        "sk_live_%s",
    ],
)
def test_a_secret_is_removed_even_where_the_limit_cuts_it(shape):
    text = "x" * 80 + " " + shape % SECRET
    for limit in (text.index(SECRET) + 6, 1000):
        shown = redacted(text, limit, [])
        assert SECRET[:4] not in shown and "more" not in shown and "[REDACTED]" in shown


@pytest.mark.parametrize(
    "text",
    [
        "git push --force",
        "max_tokens: 100",
        "task-runner-for-the-whole-project",
        "sort(key=len)",
        "https://a.io:80/x@1",
    ],
)
def test_ordinary_text_stays(text):
    assert redacted(text, 1000, []) == text


def test_overlapping_secrets_leave_nothing_between_them():
    assert redacted("a ABCDEF b ABCD", 100, ["ABCD", "CDEF"]) == "a [REDACTED] b [REDACTED]"
