"""The admin's first page, and its way to a player's rounds."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from config.cli import version
from config.operations.backups import folder
from games.models import Purpose, Round
from games.progress import activity
from games.starts.opening import Terms
from tests.support.rounds import begun, blocks_round, marbles_round, new_player, play

pytestmark = pytest.mark.django_db
ROUNDS = "/admin/games/round/"


@pytest.fixture
def admin(client, staff):
    client.force_login(staff)
    return client


def days_ago(days, round):
    then = timezone.now() - timedelta(days)
    Round.objects.filter(pk=round.pk).update(started_at=then, played_at=then)
    return round


def listed(client, **query):
    return {*client.get(ROUNDS, query).context["cl"].result_list}


def test_it_counts_each_days_rounds_with_a_move_and_their_players(admin, owner, stranger):
    for days, player in ((0, owner), (0, owner), (3, owner), (3, stranger), (30, stranger)):
        days_ago(days, begun(marbles_round(player)))
    days_ago(2, marbles_round(owner))
    days_ago(0, begun(marbles_round(stranger, terms=Terms(Purpose.TEST))))

    days = activity.last_days()

    assert (len(days), days[-1].day) == (30, timezone.localdate())
    assert {29 - n: day[1:] for n, day in enumerate(days) if day.rounds} == {0: (1, 2), 3: (2, 2)}
    page = admin.get("/admin/").text
    assert '<strong id="playing-now">1</strong>' in page
    assert (page.count("<rect"), "Today: 2. Most in a day: 2." in page) == (60, True)


def test_a_day_that_is_over_is_counted_once_and_today_each_time(owner):
    days_ago(5, begun(marbles_round(owner)))
    activity.last_days()
    Round.objects.all().delete()
    begun(marbles_round(owner))

    with CaptureQueriesContext(connection) as queries:
        days = activity.last_days()

    assert (days[-6].rounds, days[-1].rounds, len(queries)) == (1, 1, 2)


def test_it_shows_the_version_the_backup_the_disk_and_the_features(admin, settings, tmp_path):
    settings.DATA_DIR, settings.RANKINGS = tmp_path, True
    assert "The data folder has none" in admin.get("/admin/").text
    folder.folder().mkdir()
    (folder.folder() / "2027-01-31-030004-daily.backup").write_bytes(b"x" * 2048)

    text = " ".join(re.sub("<[^>]*>", " ", admin.get("/admin/").text).split())

    assert "Last backup 2.0 KB 31 January 2027, 03:00 UTC" in text
    assert re.search(r"Free on the disk [\d.]+ .B [\d.]+ .B is used. The database takes \d", text)
    assert f"Version {version()}" in text
    assert "Rankings on THREEFALL_RANKINGS Competitions off THREEFALL_COMPETITIONS" in text
    assert "Mail off EMAIL_URL Single sign-on off THREEFALL_OIDC_URL Backup monitor off" in text


@pytest.mark.parametrize(
    ("permission", "shown"),
    [("view_level", []), ("view_round", ["Playing now"]), ("view_chore", ["backup", "EMAIL_URL"])],
)
def test_each_part_needs_its_permission(client, permission, shown):
    (viewer := new_player(is_staff=True)).user_permissions.add(
        Permission.objects.get(codename=permission)
    )
    client.force_login(viewer)

    page = client.get("/admin/").text

    assert [part for part in ("Playing now", "backup", "EMAIL_URL") if part in page] == shown


def test_a_players_page_leads_to_their_rounds_and_progress(admin, owner, stranger):
    play(cleared := marbles_round(owner), *cleared.solution)
    left = begun(marbles_round(owner, 2))
    begun(blocks_round(stranger))
    page = admin.get(f"/admin/accounts/player/{owner.pk}/change/").text

    assert f'href="{ROUNDS}?player__id__exact={owner.pk}"' in page
    assert listed(admin, player__id__exact=owner.pk) == {cleared, left}
    assert f"Rounds of <bdi>{owner}" in admin.get(ROUNDS, {"player__id__exact": owner.pk}).text
    progress = admin.get(re.search(r'href="([^"]+)">Progress', page)[1])
    lines = progress.context["games"][0][1]
    assert [line.status for line in lines[:3]] == ["Board cleared", "Never finished", None]
    assert "First Light</th><td>Board cleared</td><td>3</td>" in progress.text


def test_rounds_filter_by_date_and_by_unfinished(admin, owner):
    play(ended := begun(marbles_round(owner)), "end")
    play(resumed := begun(marbles_round(owner)), "end", "resume")
    old, late = days_ago(10, begun(marbles_round(owner))), begun(marbles_round(owner))
    Round.objects.filter(pk=late.pk).update(deadline=timezone.now())
    unmoved = marbles_round(owner)

    assert listed(admin, over="no") == {resumed, old}
    assert listed(admin, over="yes") == {ended, late}
    link = re.search(r'href="([^"]+)">Past 7 days', admin.get(ROUNDS).text)[1]
    recent = admin.get(ROUNDS + link.replace("&amp;", "&")).context["cl"].result_list
    assert {*recent} == {ended, resumed, late, unmoved}
