"""A backup restores whole or not at all, and no id is used twice afterwards."""

import gzip
import os
import random
import subprocess
from datetime import datetime, timedelta

import psycopg
import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Invitation, Player
from config.models import Receipt
from config.operations.backups import archive, rows
from games.marbles.levels.shipped import shipped_levels
from games.models import Level, Move, Pack, Round
from tests.config.operations.support import (
    FIRST_RELEASE,
    back_up,
    pack,
    restore,
    rows_of,
    uncounted,
    unpack,
)
from tests.leaderboards.support import clear, listed
from tests.support.authenticators import give_a_passkey, give_an_app
from tests.support.rounds import marbles_round, new_player, play
from tests.support.sites import THREEFALL

SEEDS = int(os.environ.get("SEEDS", 8))
STORED = FIRST_RELEASE / "site.backup"


def test_rows_come_back_across_batches_and_receipts_stay_out(new_site, monkeypatch):
    new_site()
    monkeypatch.setattr(rows, "BATCH", 4)
    for name in ("ada", "bob"):
        clear(new_player(name))
    Receipt.objects.create(form="f", sender="s", sender_after="s", answer={"cookies": ["crumb"]})
    moves = list(Move.objects.order_by("pk").values())

    restore(data := back_up())

    assert b"crumb" not in gzip.decompress(data)
    assert list(Move.objects.order_by("pk").values()) == moves


def test_every_way_of_signing_in_comes_back(new_site):
    new_site()
    give_a_passkey(ada := new_player(), "Phone")
    give_an_app(ada)
    SocialAccount.objects.create(user=ada, provider="https://id.example.org", uid="7")
    Invitation.objects.create(uses=3).use()
    models = (Authenticator, SocialAccount, Invitation)
    before = [list(model.objects.order_by("pk").values()) for model in models]

    restore(back_up())

    assert [list(model.objects.order_by("pk").values()) for model in models] == before


@pytest.mark.once
def test_no_batch_reads_the_log_from_its_beginning_again(db, monkeypatch):
    monkeypatch.setattr(rows, "BATCH", 4)
    clear(new_player())
    with CaptureQueriesContext(connection) as queries:
        list(rows.batches(Move))

    with connection.cursor() as cursor:
        plans = [
            cursor.execute(f"EXPLAIN QUERY PLAN {q['sql']}").fetchone()[3] for q in queries[1:]
        ]
    assert {plan.split()[0] for plan in plans} == {"SEARCH"}


@pytest.mark.once
def test_a_backup_whose_connection_ends_is_refused(new_site, postgres, tmp_path):
    site = new_site()
    site.run("restore", STORED, DATABASE_URL=postgres.url)
    site.environment["DATABASE_URL"] = postgres.url
    count = "SELECT count(*) FROM games_move"
    with psycopg.connect(postgres.url) as other, (tmp_path / "cut").open("wb") as file:
        [moves] = other.execute(count).fetchone()
        # So much that it cannot be packed into the pipe, where the backup then waits.
        other.execute(
            "INSERT INTO accounts_device (session_key, session_data, expire_date, auth_hash) "
            "SELECT n, md5(n::text), now(), '' FROM generate_series(1, 20000) n"
        )
        other.commit()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen([*THREEFALL, "backup", "-"], env=site.environment, **pipes) as backup:
            file.write(backup.stdout.read(1))
            other.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'"
            )
            other.commit()
            file.write(backup.communicate()[0])
        file.flush()
        assert backup.returncode == 1

        refusal = site.run("restore", "--replace", file.name, check=False)
        assert "cut short" in refusal.stderr
        assert other.execute(count).fetchone() == (moves,)
    with pytest.raises(EOFError):  # So release 1.0 refuses it too, and `gzip --test`.
        gzip.decompress((tmp_path / "cut").read_bytes())


def test_valid_gzip_that_lacks_its_last_line_is_refused(new_site):
    new_site()
    clear(new_player("ada"))
    heading, lines = unpack(before := back_up())

    with pytest.raises(archive.BadArchive, match=r"cut short: it has \d+ of its \d+ rows"):
        restore(pack(heading, lines[:-1]))
    assert back_up() == before


@pytest.mark.once
@pytest.mark.parametrize(
    "last", ["accounts_device", "django_content_type", "games_level", "games_round", "games_result"]
)
def test_a_backup_of_the_first_release_that_stops_after_a_table_is_refused(new_site, last):
    new_site()
    heading, lines = unpack(STORED)
    end = [line["table"] for line in lines].index(last) + 1

    with pytest.raises(archive.BadArchive, match="cut short"):
        restore(pack(heading, lines[:end]))
    assert not Player.objects.exists()


@pytest.mark.once
def test_one_that_stops_among_the_moves_is_told_from_one_that_ends_there(new_site, caplog):
    """A site without rankings, whose last round goes on past the end of a full batch."""
    new_site()
    heading, lines = unpack(STORED)
    lines = [line for line in lines if not line["table"].startswith("rankings_")]
    moves, rounds = (
        next(line for line in lines if line["table"] == f"games_{name}")
        for name in ("move", "round")
    )
    head = max(rows_of(lines, "games_move"), key=lambda row: (row["round_id"], row["version"]))

    def lasting(count):
        """With so many moves in all, of which the round's row knows."""
        more = [
            head | {"version": head["version"] + n, "at_ms": head["at_ms"] + 1000 * n}
            for n in range(1, count - len(moves["rows"]) + 1)
        ]
        played = datetime.fromisoformat("1970-01-01T00:00Z") + timedelta(
            milliseconds=more[-1]["at_ms"]
        )
        [round] = (row for row in rounds["rows"] if row[0] == head["round_id"])
        round[rounds["fields"].index("played_at")] = played.isoformat()
        every = moves["rows"] + [list(row.values()) for row in more]
        batches = [moves | {"rows": every[n : n + 1000]} for n in range(0, count, 1000)]
        return [line for line in lines if line is not moves] + batches

    with pytest.raises(archive.BadArchive, match="a round has lost its latest moves"):
        restore(pack(heading, lasting(1500)[:-1]))
    restore(pack(heading, lasting(1000)))
    assert "may have been cut short" in caplog.text
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT count(*) FROM games_move").fetchone() == (1000,)


@pytest.mark.parametrize("as_written", [dict, uncounted], ids=["today", "by the first release"])
def test_a_result_is_ranked_though_the_latest_before_the_backup_were_deleted(
    new_site, client, settings, as_written
):
    settings.RANKINGS = True
    new_site()
    listed("ada")
    gone = listed("gone")
    results = [clear(gone) for _ in range(2)]
    assert "gone" in client.get("/rankings/").text
    used = gone.pk, results[-1].round_id, results[-1].pk
    gone.delete()
    heading, lines = unpack(back_up())

    new_site()
    restore(pack(as_written(heading), lines))
    result = clear(Player.objects.get(username="ada"))

    assert "ada" in client.get("/rankings/").text
    new = new_player().pk, result.round_id, result.pk
    assert all(later > earlier for later, earlier in zip(new, used, strict=True))


def test_going_back_to_a_backup_gives_no_later_rounds_address_to_another(new_site):
    new_site()
    player = new_player()
    data = back_up()
    lost = marbles_round(player)

    restore(data)

    assert not Round.objects.exists()
    assert marbles_round(player).pk > lost.pk


@pytest.mark.once
def test_backing_up_onto_an_existing_file_says_so(new_site, tmp_path):
    site, file = new_site(), tmp_path / "threefall.backup"
    file.write_text("an earlier one")

    assert f"replaced the existing {file}" in site.run("backup", file).stderr
    assert unpack(file)[0]["rows"]["games_level"] == Level.objects.count()


def test_a_backup_carries_packs(new_site):
    new_site()
    own = Pack.objects.create(game_name="marbles", name="Shapes", order=7)
    Level.objects.filter(number=10).update(pack=own)
    data = back_up()
    Level.objects.update(pack=Pack.objects.first())
    own.delete()

    restore(data)

    packs = [(each.name, each.order, each.levels.count()) for each in Pack.objects.all()]
    assert packs == [("Classic", 0, 9), ("First steps", 1, 24), ("Shapes", 7, 1)]


JUNK = [None, True, -1, 2**63, 1.5, "", "x", "\0", "2027-13-01", [], [[]], {}, {"a": 1}]


def spoil(chance, value):
    """Drops, repeats or replaces one part, at any depth."""
    keys = list(value) if isinstance(value, dict) else range(len(value))
    key, fate = chance.choice(keys), chance.random()
    if value[key] and isinstance(value[key], list | dict) and fate < 0.8:
        spoil(chance, value[key])
    elif chance.random() < 0.3:
        del value[key]
    elif isinstance(value, list) and chance.random() < 0.3:
        value.append(value[key])
    else:
        value[key] = chance.choice(JUNK)


def mangled(chance, good):
    if chance.random() < 0.25:
        at = chance.randrange(len(good))
        return good[:at] + chance.choice([b"", bytes([good[at] ^ 16]) + good[at + 1 :]])
    heading, lines = unpack(good)
    spoil(chance, heading if chance.random() < 0.3 else lines)
    return pack(heading, lines)


def test_a_spoilt_backup_is_restored_with_all_its_rows_or_changes_nothing(new_site):
    new_site()
    play(marbles_round(new_player()), shipped_levels()[0]["solution"][0], "end")
    before = good = back_up()
    counts, refused = unpack(good)[0]["rows"], 0

    for seed in range(SEEDS):
        try:
            restore(mangled(random.Random(seed), good))
        except archive.BadArchive:
            refused += 1
            assert unpack(back_up())[1] == unpack(before)[1], seed
        else:
            assert unpack(before := back_up())[0]["rows"] == counts, seed
    assert refused > SEEDS / 2
