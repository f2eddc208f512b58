import pytest

from games.starts import kinds
from tests.games.starts import sprints
from tests.support.rounds import play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _listed(monkeypatch):
    monkeypatch.setattr(kinds, "KINDS", [*kinds.KINDS, sprints.KIND])


def test_one_module_gives_it_a_form_field_its_terms_and_a_way_onward(client):
    round = start(client, "blocks", sprint=2)
    for _move in range(2):
        play(round, state_of(round)["legal"][0])

    assert state_of(round)["over"]
    assert not round.hints_allowed
    for page in (f"/rounds/{round.pk}/result/", "/"):
        assert 'name="sprint" value="3"' in client.get(page).text
    assert "Sprint" in client.get("/history/").text


def test_its_link_opens_the_same_board_for_someone_else(client):
    first = start(client, "blocks", sprint=2)
    code = first.saved_start.code
    client.cookies.clear()

    assert "You have 2 moves." in client.get(f"/b/{code}/").text
    assert client.get(f"/b/{code}/picture.png")["Content-Type"] == "image/png"
    second = start(client, "blocks", start=code)
    assert second.player != first.player
    assert state_of(second) == state_of(first)


@pytest.mark.parametrize(
    ("form", "refusal"),
    [({"sprint": 10}, "1 to 9 moves"), ({"sprint": 2, "colours": 5}, "Send only one")],
)
def test_its_refusals_reach_the_player(client, form, refusal):
    response = client.post("/rounds/", {"game": "blocks", **form})

    assert (response.status_code, refusal in response.text) == (400, True)
