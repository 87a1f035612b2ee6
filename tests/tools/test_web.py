import pytest

from figloop import fetch
from figloop.errors import InputError
from figloop.tools import web
from tests.support.server import Raw


@pytest.fixture
def site(server, monkeypatch):
    """No name is really looked up, and every request that is let through lands on the test's own server."""
    inner = "::ffff:127.0.0.1"  # The same server under another address, which a test can treat as private.
    addresses = {"public.test": ["127.0.0.1"], "inner.test": [inner], "mixed.test": ["127.0.0.1", inner]}

    async def resolve(host):
        return addresses.get(host, [host])

    monkeypatch.setattr(fetch, "resolve", resolve)
    monkeypatch.setenv("no_proxy", "*")
    server.files["/"] = Raw(200, "<script>x</script><p>Welcome</p><a href='/next'>Next</a>")
    server.files["/next"] = Raw(200, "Second page")
    return server


async def test_private_addresses_need_the_users_leave(site):
    for url in (site.address, site.address.replace("127.0.0.1", "public.test")):
        with pytest.raises(InputError, match="--allow-host"):
            await web.WebReader([]).read_page(url)
    assert (
        await web.WebReader(["127.0.0.1"]).read_page(f"{site.address}/")
        == f"Welcome Next\nLinks:\n- Next: {site.address}/next"
    )


async def test_every_hop_is_checked_and_pages_are_limited(site, monkeypatch):
    monkeypatch.setattr(fetch, "_is_public", lambda address: address == "127.0.0.1")
    monkeypatch.setattr(web, "MAX_PAGES", 3)
    public, inner, mixed = (site.address.replace("127.0.0.1", f"{name}.test") for name in ("public", "inner", "mixed"))
    site.files["/away"] = Raw(302, "", {"Location": f"{inner}/"})
    reader = web.WebReader([])
    assert await reader.read_page(f"{public}/next") == "Second page"
    for url, words in ((f"{public}/away", "private"), (f"{mixed}/", "private"), (f"{public}/", "the limit")):
        with pytest.raises(InputError, match=words):
            await reader.read_page(url)
