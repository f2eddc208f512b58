import pytest
from django.contrib.auth.models import Group

from accounts.models import Player
from games.models import Level, Round
from leaderboards.competitions.models import Competition
from tests.leaderboards.support import BOTH_ON
from tests.support.launcher import with_settings
from tests.sweeps import world as worlds
from tests.sweeps.conftest import EVER_PROVEN, cookies_of, every_feature  # noqa: F401
from tests.words import pseudo
from tests.words.extraction import extract
from tests.words.reader import Reader

TYPED_BY_THE_TESTS = (worlds.LONG_TITLE, worlds.LONG_TITLE[:40], "Spring Cup", "Practice")


@pytest.fixture(scope="session")
def locale(program, tmp_path_factory):
    """A folder with the catalogue's templates, and the pseudo-language made of them."""
    program("gettext")
    warnings = extract(folder := tmp_path_factory.mktemp("locale"))
    assert not warnings, warnings
    pseudo.build(folder)
    return folder


@pytest.fixture
def full_site(new_site, mailbox, provider, every_feature, settings, locale):  # noqa: F811
    """The sweeps' site, in the pseudo-language."""
    site = new_site(DATABASE_URL="", EMAIL_URL=mailbox.url, **BOTH_ON, **provider.variables)
    site.launcher = with_settings(**EVER_PROVEN, **pseudo.settings_for(pseudo.CODE, locale))
    server = site.serve()
    settings.SECRET_KEY = (site.folder / "secret-key").read_text().strip()
    yield site
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def world(full_site):
    """It is made in English, so a sentence that a row holds is seen as bare.

    Names such as "Admin" and "Draft" become Greek, as to excuse them would excuse a label too.
    """
    world = worlds.build()
    for player, name in ((world.admin, "Αθηνά"), (Player.objects.get(username="Rival"), "Άρης")):
        player.username = name
        player.save(update_fields=["username", "name_key"])
    Level.objects.filter(title="Draft").update(title="Σχέδιο")
    Group.objects.update(name="Συντάκτες")
    return world


@pytest.fixture
def reader():
    return Reader()


@pytest.fixture
def own_words(full_site):
    """Gives what users have typed or been dealt so far."""

    def find():
        return {
            *TYPED_BY_THE_TESTS,
            *Player.objects.values_list("username", flat=True),
            *Round.objects.values_list("seed", flat=True),
            *Round.objects.values_list("watch_token", flat=True),
            *Competition.objects.values_list("key", flat=True),
        } - {None, ""}

    return find
