import pytest
from django.core.files.storage import FileSystemStorage

from config.web.static_files import StaticFiles


@pytest.mark.parametrize("separator", ["/", "\\"], ids=["posix", "windows"])
def test_htmxs_unused_extensions_are_left_out_however_paths_are_written(tmp_path, separator):
    name = separator.join(["django_htmx", "ext", "unused.js"])
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text('import x from "./no-such-file.js";')

    done = StaticFiles(location=tmp_path).post_process({name: (FileSystemStorage(tmp_path), name)})

    assert not [outcome for *_, outcome in done if isinstance(outcome, Exception)]


def test_the_manifest_is_fetched_with_the_cookies_of_a_proxy_that_has_its_own_sign_in(client, db):
    assert 'webmanifest" crossorigin="use-credentials">' in client.get("/").text
