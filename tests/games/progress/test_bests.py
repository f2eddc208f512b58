"""Bests, medals and Continue, as the pickers, the home page and a round's dialogs show them."""

import re
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from games.blocks.game import GAME as BLOCKS
from games.engine.advice import Advice
from games.live.hints import _count as count_a_hint
from games.marbles.game import GAME as MARBLES
from games.marbles.levels.proof import prove
from games.marbles.levels.publishing import publish
from games.models import Level, Purpose, Revision, Round
from games.progress import bests
from games.starts import boards
from games.starts.base import Start
from games.starts.by_game import starts_of
from games.starts.opening import ORDINARY, start_round
from tests.support.positions import LAYOUT
from tests.support.rounds import begun, blocks_round, marbles_round, play, state_of

LEVELS = "/levels/marbles/"
CONTEST = replace(ORDINARY, purpose=Purpose.COMPETITION, origin_url="/competitions/1/")
SCORES_THREE = {
    "field": "/".join(["." * 10] * 4 + ["....00...."] + ["." * 10] * 4 + [".1........"]),
    "walls": dict.fromkeys(("top", "bottom", "left", "right"), "/".join(["012"] * 10)),
}


@pytest.fixture
def words(client, owner):
    client.force_login(owner)
    return lambda path: " ".join(strip_tags(client.get(path).text).split())


def cleared(player, level=1, *first, terms=ORDINARY):
    round = marbles_round(player, level, terms=terms)
    play(round, *first, *round.revision.solution)
    return round


def record(player, number=1):
    return bests.bests_of(player, MARBLES).get(Level.objects.get(number=number).pk)


def test_a_best_outlives_undoing_retrying_and_worse_results(owner):
    round = cleared(owner)
    score = state_of(round)["score"]

    play(round, "undo", "end")
    play(marbles_round(owner), "end")

    best = record(owner)
    assert (best.medals, best.progress, best.score) == (3, 48, score)
    assert best.fewest_moves == len(round.revision.solution)


def test_each_medal_has_its_price(owner):
    cleared(owner, 1, Level.objects.get(number=1).current.solution[0], "undo")
    play(marbles_round(owner, 2), "end")

    assert record(owner, 1).medals == 2
    assert (record(owner, 2).medals, record(owner, 2).fewest_moves) == (0, None)
    assert record(owner, 3) is None


def test_competitions_and_other_players_count_for_nothing(owner, stranger):
    cleared(owner, terms=CONTEST)
    play(blocks_round(owner, terms=CONTEST, **SCORES_THREE), "top-5")
    cleared(stranger)

    assert bests.bests_of(owner, MARBLES) == bests.bests_of(owner, BLOCKS) == {}


def test_the_picker_notes_a_level_that_changed_since_the_best(owner, words):
    old = cleared(owner).revision
    assert "Changed since" not in words(LEVELS)

    edited = Revision.objects.create(level=old.level, layout=old.layout, solution=old.solution)
    Level.objects.filter(pk=old.level_id).update(current=edited)
    assert words(LEVELS).count("Changed since your best") == 1
    assert record(owner).medals == 3

    play(marbles_round(owner), "end")
    assert "Changed since" in words(LEVELS)

    play(marbles_round(owner), "d3-down", "undo", *old.solution)
    assert "Changed since" not in words(LEVELS)
    assert record(owner).medals == 2


def test_a_tile_follows_its_levels_name_and_its_own_players_best(client, owner, stranger, words):
    play(round := marbles_round(owner), *round.revision.solution)
    assert "Your fewest" in words(LEVELS)

    Level.objects.filter(number=1).update(title="Renamed")
    assert "Renamed" in words(LEVELS)
    client.force_login(stranger)
    assert "Your fewest" not in words(LEVELS)


def test_an_unfinished_round_counts_where_there_are_no_levels(owner, words):
    earlier = blocks_round(owner, 6)
    Round.objects.filter(pk=earlier.pk).update(top_score=1234)
    play(blocks_round(owner, 5, **SCORES_THREE), "top-5")

    assert "5 colours Best 3 6 colours Best 1,234 7 colours 8" in words("/levels/blocks/")


def test_home_leads_with_the_round_last_played(client, owner, words):
    assert "Continue" not in words("/")
    marbles, blocks = begun(marbles_round(owner, 3)), begun(blocks_round(owner))
    begun(marbles_round(owner, 4, terms=replace(ORDINARY, purpose=Purpose.TEST)))
    marbles_round(owner, 1)  # Only opened, and left again.

    context = client.get("/").context

    assert context["latest"].round == blocks
    assert [other.round for other in context["unfinished"]] == [marbles]
    assert "Continue Resume Marbles" in words("/")


def test_after_a_clear_home_continues_with_the_next_published_level(client, owner, words):
    cleared(owner)
    Level.objects.filter(number=2).update(retired=True)

    assert "up next Level 3" in words("/")
    assert client.get("/").context["suggestions"][0][1].choice == 3


def test_a_result_offers_the_next_level_and_the_last_offers_the_picker(owner, words):
    assert "Retry Next level" in words(f"/rounds/{cleared(owner).pk}/result/")
    assert "Retry New boards Choose a level" in words(f"/rounds/{cleared(owner, 10).pk}/result/")


def test_only_a_result_that_beats_an_earlier_one_is_a_new_best(owner, words):
    def is_praised(round):
        return "A new personal best" in words(f"/rounds/{round.pk}/result/")

    play(first := marbles_round(owner), "end")

    assert not is_praised(first)
    assert is_praised(cleared(owner))
    assert not is_praised(cleared(owner))


def test_a_competitions_dialogs_lead_back_and_start_nothing(client, owner, words, settings):
    settings.COMPETITIONS = True
    round = cleared(owner, terms=CONTEST)

    for dialog in ("result", "menu"):
        page = client.get(f"/rounds/{round.pk}/{dialog}/").text
        assert 'href="/competitions/1/"' in page
        assert 'action="/rounds/"' not in page
        assert "medal" not in page


def test_no_page_asks_more_of_the_database_as_rounds_pile_up(client, owner, words):
    def queries():
        blocks, marbles = blocks_round(owner), cleared(owner)
        play(blocks, "end")
        pages = ["", "settings/", "result/"]
        counts = []
        for path in ["/", *(r.get_absolute_url() + p for r in (marbles, blocks) for p in pages)]:
            with CaptureQueriesContext(connection) as captured:
                assert client.get(path).status_code == 200
            counts.append(len(captured))
        return counts

    words("/")
    few = queries()
    for level in range(1, 8):
        cleared(owner, level)
        blocks_round(owner, 5 + level % 6)

    assert queries() == few
    assert max(few) <= 17


def stuck(player):
    """On level 1, with marbles left and no three to be made."""
    round = marbles_round(player)
    round.log.update(position="RR.GG.G/......./B....../......./......./......./....... 0")
    play(round, "g1-left")
    return round


def test_a_dead_end_is_not_celebrated_and_offers_the_way_back(client, owner, words):
    play(marbles_round(owner), "end")
    round = stuck(owner)

    result = client.get(f"/rounds/{round.pk}/result/").text

    assert "No three of a colour" in result
    assert ("data-celebrate" in result, "Undo the last move" in result) == (False, True)
    assert "<dt>Rainbows used</dt><dd>0</dd>" in result
    assert "finished Level 1: First Light Retry" in words("/")
    assert "up next" not in words("/")


def test_a_result_is_compared_with_the_best_on_its_own_layout(owner, words):
    earlier = marbles_round(owner)
    publish(Level.objects.get(number=1), prove(LAYOUT))
    cleared(owner)

    score = play(earlier, *earlier.revision.solution).score
    play(earlier, "undo", "end")

    assert f"Your best score is {score:,}." in words(f"/rounds/{earlier.pk}/result/")


def test_a_tile_starts_its_level_though_the_numbers_have_changed(client, db):
    first = Level.objects.get(number=1)
    [action] = re.findall(r'value="1" formaction="([^"]+)"', client.get(LEVELS).text)
    for old, new in [(1, 99), (2, 1), (99, 2)]:
        Level.objects.filter(number=old).update(number=new)

    client.post(action, {"game": "marbles", "level": 1})

    assert Round.objects.get().revision == first.current


def test_a_best_score_is_marked_while_only_a_round_with_hints_has_reached_it(client, owner):
    client.force_login(owner)

    def marks():
        return sum(
            client.get(path).text.count("with hints") for path in (LEVELS, "/levels/blocks/")
        )

    for hints, expected in ((1, 2), (0, 0)):
        level, blocks = marbles_round(owner), blocks_round(owner)
        Round.objects.filter(pk__in=[level.pk, blocks.pk]).update(hints=hints)
        Round.objects.filter(pk=blocks.pk).update(top_score=50)
        play(level, *level.solution)
        assert marks() == expected


def test_only_a_guests_first_win_invites_them_to_sign_up(client, db):
    client.post("/rounds/", {"game": "marbles"})
    first = Round.objects.get()
    lost, second = marbles_round(first.player), marbles_round(first.player)
    play(lost, "end")
    for round in (first, second):
        play(round, *round.solution)

    pages = [client.get(f"/rounds/{round.pk}/result/").text for round in (lost, first, second)]
    assert ["Sign up to keep it" in page for page in pages] == [False, True, False]


def test_nothing_cleared_is_never_a_new_best(owner, words):
    play(begun(marbles_round(owner, 10)), "end")
    play(second := marbles_round(owner, 10), "end")

    assert "personal best" not in words(f"/rounds/{second.pk}/result/")


@pytest.mark.parametrize(("unfinished", "is_praised"), [(2, True), (3, False)])
def test_an_unfinished_best_can_be_beaten(owner, words, unfinished, is_praised):
    Round.objects.filter(pk=blocks_round(owner).pk).update(top_score=unfinished)
    play(round := blocks_round(owner, **SCORES_THREE), "top-5", "end")

    assert ("A new personal best" in words(f"/rounds/{round.pk}/result/")) == is_praised


def test_a_hint_after_the_best_was_reached_leaves_it_unmarked(owner, words):
    head = play(round := blocks_round(owner, **SCORES_THREE), "top-5")
    count_a_hint(head, Advice("move", []), head.score)

    assert not bests.bests_of(owner, BLOCKS)[5].score_used_hints
    Round.objects.filter(pk=round.pk).update(top_score=6)
    assert "Your best score is 6, with hints." in words("/b/blocks-5/")


def test_history_never_calls_a_lower_score_the_best(owner, words):
    play(round := blocks_round(owner, **SCORES_THREE), "end", "resume", "top-5")
    assert "best score was" not in words("/history/")

    play(round, "end", "undo")
    assert "Its best score was 3." in words("/history/")


def test_a_link_shows_its_medals_and_best_and_continues_its_round(client, owner, words):
    board = Start.from_saved(boards.typed(MARBLES, LAYOUT, ""))
    for start in (board, starts_of(MARBLES).picker.open("2")):
        assert "Your best" not in words(start.url)
        round = start_round(owner, start)
        score = play(round, *round.solution).score
        play(again := begun(start_round(owner, start)), "end", "resume")

        page = client.get(start.url).text

        assert "3 of 3 medals" in page
        assert f"Your best score is {score:,}." in page
        assert re.search(f'href="{again.get_absolute_url()}">.*Continue', page)


def test_a_past_daily_says_so_and_is_marked_as_late_in_its_month(client, owner, words):
    client.post("/rounds/", {"game": "blocks", "daily": "2021-12-30"})
    play(round := begun(Round.objects.get()), "end")
    Round.objects.update(top_score=124)

    assert "does not count for your streak. Today’s Blocks" in words("/b/blocks-2021-12-30/")
    assert "earlier day" not in words(f"/b/blocks-{timezone.localdate()}/")
    assert "?month=2021-12" in client.get(f"/rounds/{round.pk}/result/").text
    assert "30 124 Played later" in words("/daily/blocks/?month=2021-12")
