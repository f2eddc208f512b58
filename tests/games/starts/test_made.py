"""Boards that players make in the editor."""

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from accounts.data.deletion import delete_player
from accounts.data.other_apps import hand_over, tables_of
from accounts.models import Player
from games.engine.workers import for_players
from games.marbles.levels.first_steps import STEPS
from games.marbles.levels.reader import BadLayout
from games.marbles.levels.shipped import shipped_levels
from games.models import Level, MadeBoard, Pack, Round
from games.rounds import usage
from games.starts import made
from tests.leaderboards.support import competition
from tests.support.limits import leave_uses
from tests.support.rounds import begun, new_player, play
from tests.support.starts import start

pytestmark = pytest.mark.django_db
EDITOR, ADMIN = "/boards/marbles/new/", "/admin/games/madeboard/"
HOUSE, BENCH = STEPS[1].layout, STEPS[2].layout
TITLE = '<b>"Tom" & {{ x }} %(y)s</b>'


def signed_in(player):
    (client := Client()).force_login(player)
    return client


def publish(client, layout=HOUSE, **fields):
    response = client.post(EDITOR, {"layout": layout, **fields})
    assert response.status_code == 302, response.context["refusal"]
    return MadeBoard.objects.get(start__code=response.url.split("/")[-2])


def change(client, board, action, **fields):
    return client.post(f"/boards/marbles/mine/{board}/", {"action": action, **fields})


def act(staff, action, board):
    signed_in(staff).post(ADMIN, {"action": action, "_selected_action": board.pk})


def titles():
    return {round.title for round in Round.objects.all()}


def test_a_title_and_a_name_stay_text_on_every_page_that_shows_them(client, owner, staff):
    board = publish(maker := signed_in(owner), title=f"  {TITLE} ", shows_name="on")
    play(round := start(client, start=str(board)), *round.solution)
    own = f"/rounds/{round.pk}/"
    share = client.post(f"{own}share/", {"challenge": "make", "version": 1})
    link = round.results.get().challenge.get_absolute_url()
    pages = [client.get(path) for path in (board.get_absolute_url(), own, "/", "/history/", link)]
    pages += [share, maker.get("/boards/marbles/mine/"), signed_in(staff).get(ADMIN)]

    for page in pages:
        assert "&lt;b&gt;&quot;Tom&quot; &amp; {{ x }} %(y)s&lt;/b&gt;" in page.text, page.request
        assert '<b>"Tom' not in page.text
    assert 'og:title" content="&lt;b&gt;&quot;Tom' in pages[0].text
    assert "By <bdi>owner</bdi>" in pages[0].text


def test_a_guests_board_has_no_title_and_follows_them_into_an_account(client, owner):
    board = publish(client, title="Mine", shows_name="on")
    change(client, board, "sign", title="Mine", shows_name="on")
    board.refresh_from_db()
    assert (board.title, board.shows_name, board.maker.is_guest) == ("", False, True)

    hand_over(board.maker, owner)

    assert owner.boards.get() == board


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": "x" * 41}, "at most 40 characters"),
        ({"title": "a\u202eb"}, "one line of plain text"),
        ({"layout": HOUSE.replace("G", "R")}, "three reds stand in a row"),
        ({"layout": "RGB"}, "RGB"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_work(owner, fields, cause):
    fields = {"layout": HOUSE, "title": "Mine"} | fields

    response = signed_in(owner).post(EDITOR, fields)

    assert (response.status_code, MadeBoard.objects.count()) == (400, 0)
    assert cause in response.text
    assert fields["layout"].replace("/", "\n") in response.text
    assert f'value="{fields["title"]}"' in response.text


def test_publishing_twice_gives_one_link_and_another_maker_gets_their_own(owner, stranger):
    first = publish(signed_in(owner), title="Mine", shows_name="on")

    assert ((again := publish(signed_in(owner))).title, again.shows_name) == ("Mine", False)
    assert publish(signed_in(stranger)).start != first.start
    assert MadeBoard.objects.count() == 2


def test_the_makers_own_clear_proves_what_the_solver_cannot(client, monkeypatch):
    def give_up(*args, **kwargs):
        raise BadLayout("The solver found no clear.")

    monkeypatch.setattr(for_players, "run", give_up)
    assert "counts as proof" in client.post(EDITOR, {"layout": BENCH}).text

    client.post(EDITOR, {"layout": BENCH, "_test_play": 1})
    play(test := Round.objects.get(), *STEPS[2].solution.split())

    assert (test.purpose, test.way_back) == ("test", EDITOR)
    assert publish(client, BENCH).start.solution == STEPS[2].solution.split()


def test_a_check_shows_a_solution_unless_the_board_is_the_sites_own(client):
    def check(layout):
        return client.post(f"{EDITOR}check/", {"layout": layout}).json()

    level = check(shipped_levels()[0]["layout"])

    assert [frame["move"] for frame in check(HOUSE)["replay"]] == ["d2-down", None]
    assert (level["replay"], "in 10 moves" in level["findings"]) == ([], True)
    assert not Player.objects.exists()


def test_a_check_gives_away_neither_a_puzzle_nor_anothers_board(client, owner):
    puzzle = start(client, puzzle="2").saved_start.position.split()[0]
    publish(maker := signed_in(owner))

    def shown(visitor, layout):
        return bool(visitor.post(f"{EDITOR}check/", {"layout": layout}).json()["replay"])

    assert [shown(client, puzzle), shown(client, HOUSE), shown(maker, HOUSE)] == [
        False,
        False,
        True,
    ]


def test_a_running_competitions_layout_cannot_be_checked_played_or_published(client):
    competition(setup=BENCH)

    assert "A competition has" in client.post(f"{EDITOR}check/", {"layout": BENCH}).json()["stage"]
    for button in ("_test_play", "_publish"):
        assert client.post(EDITOR, {"layout": BENCH, button: 1}).status_code == 400


def test_any_board_opens_as_a_remix(client):
    layout = shipped_levels()[0]["layout"]
    round = begun(start(client))

    for path in ("/b/marbles-1/", f"/rounds/{round.pk}/menu/"):
        assert f'href="{EDITOR}?layout={layout}"' in client.get(path).text
    assert layout.replace("/", "\n") in client.get(EDITOR, {"layout": layout}).text


def test_my_boards_counts_plays_and_clears(client, owner):
    board = publish(maker := signed_in(owner), BENCH)
    play(cleared := start(client, start=str(board)), *cleared.solution)
    begun(start(client, start=str(board)))
    start(client, start=str(board))

    [(listed, figures)] = maker.get("/boards/marbles/mine/").context["rows"]

    assert (listed, figures.plays, figures.cleared) == (board, 2, 1)
    assert not client.get("/boards/marbles/mine/").context["rows"]


def test_a_withdrawn_board_takes_no_new_round_and_keeps_the_old(client, owner):
    board = publish(maker := signed_in(owner))
    round = start(client, start=str(board))
    assert change(client, board, "withdraw").status_code == 404

    change(maker, board, "withdraw")

    assert "has been withdrawn" in client.get(board.get_absolute_url()).text
    assert client.get(f"/b/{board}/picture.png").status_code == 404
    assert client.post("/rounds/", {"game": "marbles", "start": str(board)}).status_code == 404
    play(round, *round.solution)
    assert "Board cleared!" in client.get(f"/rounds/{round.pk}/result/").text
    change(maker, board, "offer")
    assert client.get(board.get_absolute_url()).status_code == 200


def test_a_player_has_only_so_many_boards(owner, monkeypatch):
    monkeypatch.setattr(made, "BOARDS_PER_PLAYER", 1)
    first = publish(maker := signed_in(owner))
    assert "Withdraw one" in maker.post(EDITOR, {"layout": BENCH}).text

    change(maker, first, "withdraw")
    publish(maker, BENCH)

    assert change(maker, first, "offer").status_code == 400


def test_staff_remove_a_title_everywhere_and_for_good(client, owner, staff):
    board = publish(maker := signed_in(owner), BENCH, title="Rude")
    play(round := begun(start(client, start=str(board))), "end")
    client.post(f"/rounds/{round.pk}/practice/", {"version": 0})
    assert (Round.objects.count(), round.title) == (2, "Rude")

    act(staff, "remove_titles", board)

    assert titles() == {"Handmade board"}
    assert change(maker, board, "sign", title="Ruder").status_code == 400
    assert "Rude" not in client.get(board.get_absolute_url()).text


def test_a_maker_cannot_undo_what_staff_have_withdrawn(owner, staff):
    act(staff, "withdraw", board := publish(maker := signed_in(owner)))
    change(maker, board, "withdraw")

    assert change(maker, board, "offer").status_code == 400
    assert change(maker, board, "sign", title="Rude").status_code == 400
    assert maker.post(EDITOR, {"layout": HOUSE}).status_code == 400
    act(staff, "offer_again", board)
    assert change(maker, board, "offer").status_code == 302


def test_staff_find_a_board_and_copy_it_into_a_pack_as_a_draft(owner, stranger, staff):
    board, admin = publish(signed_in(owner), title="Little Gem"), signed_in(staff)
    publish(signed_in(stranger))
    pack = Pack.objects.create(game_name="marbles", name="Players’ best")
    for term in ("gem", "OWNER", f"https://example.org/b/{board}/"):
        assert [*admin.get(ADMIN, {"q": term}).context["cl"].result_list] == [board]

    form = admin.get("/admin/games/level/add/", {"board": str(board)}).context["adminform"].form
    fields = {name: form[name].value() for name in ("number", "title", "pack", "layout")}
    admin.post("/admin/games/level/add/", fields | {"_continue": 1})

    level = Level.objects.get(pack=pack)
    assert (level.title, level.draft, level.current) == ("Little Gem", HOUSE, None)


def test_staff_who_may_only_look_change_nothing(owner):
    viewer = new_player(is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_madeboard"))

    act(viewer, "withdraw", publish(signed_in(owner)))

    assert not MadeBoard.objects.get().withdrawn_by


def test_a_download_has_the_boards_and_a_deletion_takes_their_titles_and_name(client, owner):
    board = publish(signed_in(owner), title="Mine", shows_name="on")
    start(client, start=str(board))
    [row] = tables_of(owner)["boards"]
    assert (row["title"], row["layout"], row["code"]) == ("Mine", HOUSE, str(board))

    delete_player(owner)

    page = client.get(board.get_absolute_url())
    assert (page.status_code, titles()) == (200, {"Handmade board"})
    assert not any(word in page.text for word in ("Mine", "owner"))


def test_checking_counts_as_no_new_guest_and_only_a_failed_search_counts_as_one(client, settings):
    settings.RATE_LIMITS = True
    leave_uses(0, usage.NEW_GUESTS.of_ip("127.0.0.1"))
    leave_uses(1, usage.SEARCHES.of_ip("127.0.0.1"))

    for step in STEPS[:3]:
        assert client.post(f"{EDITOR}check/", {"layout": step.layout}).json()["replay"]
