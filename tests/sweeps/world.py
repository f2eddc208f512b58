"""Real things for every address to lead to, with long names and large counters."""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import product

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.models import Group
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import Invitation, Player
from accounts.names import for_a_guest
from accounts.signing_in.ways import Ways
from games.blocks.game import GAME as BLOCKS
from games.engine.catalogue import GAMES
from games.marbles.levels import proof, publishing, shipped
from games.models import Challenge, Level, Move, Pack, Result, Round, RunKind
from games.rounds import challenges, sharing
from games.starts import boards, made, puzzles, runs
from games.starts import dailies as daily_starts
from games.starts.base import Deal, Start
from games.starts.challenges import same_as, take_up
from games.starts.kind import Visitor
from games.starts.opening import start_round
from identity import current
from identity.models import ONLY, PAGES
from leaderboards.competitions import dailies, entries, hosting, names
from leaderboards.competitions.models import Format
from leaderboards.competitions.standings import standings
from leaderboards.rankings import updating
from tests.leaderboards.support import begin, competition, move_deadline, new_race, solution
from tests.support.authenticators import give_a_passkey
from tests.support.identity import give_an_identity
from tests.support.positions import HEART, LAYOUT
from tests.support.rounds import begun, blocks_round, marbles_round, new_player, play
from tests.sweeps.survey import routes

LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff-Montgomery the Marbler 3"
LONG_TITLE = "A Wonderfully Long-Winded Labyrinth of Incomprehensibilities"
LARGE = 888_888
NOBODY = Visitor(None, "")
DAY = 86_400
"""In seconds. Nothing may begin or end while a sweep runs."""
prove, proven_layout = cache(proof.prove), cache(proof.proven_layout)


@dataclass
class World:
    owner: Player
    admin: Player
    values: dict[str, list]
    """For each parameter of an address. A key of `prefix name` holds under that prefix alone."""
    secrets: dict[str, str]

    def routes(self):
        """Every address, once for each real thing that it can lead to."""
        for route in routes({}):
            choices = [self._values(route, name) for name in route.values]
            for chosen in product(*choices):
                yield type(route)(route.template, dict(zip(route.values, chosen, strict=True)))

    def _values(self, route, name):
        for key, values in self.values.items():
            *prefix, known = key.split()
            if known == name and route.template.startswith(tuple(prefix) or "/"):
                return values
        raise LookupError(f"Give the world a real value for {name} in {route.template}")

    def players_pages(self):
        return [route for route in self.routes() if not re.match("/admin/", route.template)]


def build():
    owner, rival = new_player(LONG_NAME), new_player("Rival")
    admin = new_player("Admin", is_staff=True, is_superuser=True)
    address = EmailAddress.objects.create(user=owner, email=f"{'long' * 12}@example.org")
    passkey = give_a_passkey(owner, LONG_TITLE)
    link = SocialAccount.objects.create(user=owner, provider=settings.OIDC["url"], uid="owner-7")
    invitation = Invitation.objects.create(title=LONG_TITLE, uses=30)
    texts = dict.fromkeys(["welcome", *PAGES], f"# {LONG_TITLE}\n\n- {LONG_TITLE}")
    give_an_identity(name=LONG_TITLE, accent="#ff00ff", **texts)
    shipped.install()
    Level.objects.filter(number=2).update(title=LONG_TITLE)
    edited = Level.objects.get(number=3)
    earlier = edited.current
    publishing.publish(edited, prove(LAYOUT))
    draft = Level.objects.create(
        game_name="marbles", number=50, title="Draft", draft=proven_layout("a").layout, edition=1
    )
    pack = Pack.objects.create(game_name="marbles", name=LONG_TITLE)
    heart = Level(game_name="marbles", pack=pack, number=40, title=LONG_TITLE)
    publishing.publish(heart, prove(HEART, any_shape=True))

    cup = competition(ends_in=DAY, title=LONG_TITLE, attempts=2, setup=proven_layout("b").layout)
    past = competition("blocks")
    upcoming = competition(starts_in=DAY, ends_in=2 * DAY, setup=proven_layout("c").layout)
    own_race, rivals_race = (new_race(host, minutes=5) for host in (owner, rival))
    joined_race = new_race(rival, minutes=5)
    entries.enter(joined_race, owner)
    for player in (rival, admin):
        entries.enter(own_race, player)
    hosting.remove(own_race, owner, admin.pk)
    cancelled = new_race(owner, minutes=5, stays_out=True)
    hosting.cancel(cancelled, owner)
    raced, raced_round = _a_finished_series(owner, rival)
    racing = _racing(GAMES["marbles"], owner, rival)
    puzzling = _racing(BLOCKS, owner, rival, format=Format.PUZZLES)
    for player in (rival, owner):
        updating.join(player)
        attempt = begun(entries.attempt(cup, player, 1))
        begun(entries.attempt(past, player, 1))
        play(cleared := marbles_round(player), *solution())
        play(ended := begun(blocks_round(player, 10)), "end")
    play(given_up := begun(marbles_round(owner, 4)), "end")
    today = timezone.localdate()
    kept = [
        boards.typed(GAMES["marbles"], HEART, ""),
        daily_starts.of_day(BLOCKS, today - timedelta(days=1)),
        puzzles.next_for(owner, BLOCKS, "2"),
    ]
    saved = [begun(start_round(owner, Start.from_saved(each))) for each in kept]
    play(saved[1], "end")
    play(saved[2], "end")
    streak, sprint = (runs.begin(owner, BLOCKS, kind) for kind in (RunKind.STREAK, RunKind.SPRINT))
    play(sprint, "end")
    runs.end(sprint.run)
    play(
        todays := begun(start_round(owner, daily_starts.KIND.open(f"blocks-{today}", NOBODY))),
        "end",
    )
    under_way = [begun(marbles_round(owner, 2)), begun(blocks_round(owner))]
    for round in (*under_way, cleared):
        sharing.turn_on(round)
    own_board, links, replied = _boards_and_challenges(owner, rival, cleared)
    step = begun(marbles_round(owner, 9010))
    _enlarge_the_counters(under_way)
    move_deadline(past, -60)
    standings(past)
    dailies.todays()
    dailies.enrol(daily := dailies.of_day(BLOCKS, today))

    rounds = [
        round.pk
        for round in (*under_way, cleared, ended, given_up, attempt, todays, saved[2], streak)
    ]
    rounds += [racing.pk, puzzling.pk, replied.pk, step.pk]
    values = {
        "/competitions/%(key)s/replays/ key": [raced.key],
        "/competitions/%(key)s/replays/ round_id": [raced_round.pk],
        "/competitions/%(key)s/places/ key": [raced.key],
        "place": [1],
        "/c/ token": [link.token for link in links],
        "/boards/ code": [own_board.start.code],
        "/accounts/confirm-email/ key": [EmailConfirmationHMAC(address).key, "spent"],
        "/accounts/password/ key": [default_token_generator.make_token(owner), "spent"],
        "/accounts/invitation/ token": [invitation.token, "spent"],
        "/identity/%(digest)s.css digest": [current.read().accent_digest],
        "digest": [current.read().logo_digest],
        "shape": ["96"],
        "authenticator_id": [passkey.pk],
        "uidb36": [user_pk_to_url_str(owner)],
        "key": [
            each.key
            for each in (
                cup,
                past,
                upcoming,
                own_race,
                rivals_race,
                joined_race,
                cancelled,
                raced,
                daily,
            )
        ],
        "/admin/ round_id": [cleared.pk, attempt.pk],
        "round_id": rounds,
        "run_id": [streak.run_id, sprint.run_id],
        "token": [round.watch_token for round in (*under_way, cleared)],
        "game": list(GAMES),
        "choice": [1, 10],
        "chunk": [0],
        "step": [0],
        "code": [
            "marbles-2",
            "blocks-5",
            f"marbles-{today}",
            *(each.code for each in (*kept, own_board.start)),
        ],
        "topic": ["fours"],
        "level_id": [edited.pk],
        "revision_id": [earlier.pk],
        "name": ["no-such-job"],
        "id": [owner.pk, admin.pk],
        "app_label": ["games"],
        "content_type_id": [1],
        "url": ["nowhere"],
        "/admin/accounts/player/ object_id": [owner.pk, admin.pk],
        "/admin/accounts/invitation/ object_id": [invitation.pk],
        "/admin/account/emailaddress/ object_id": [address.pk],
        "/admin/auth/group/ object_id": [Group.objects.create(name="Editors").pk],
        "/admin/games/level/ object_id": [edited.pk, draft.pk],
        "/admin/games/madeboard/ object_id": [own_board.pk],
        "/admin/games/pack/ object_id": [pack.pk],
        "/admin/games/round/ object_id": [cleared.pk, attempt.pk],
        "/admin/rankings/reviewedresult/ object_id": [cleared.results.get().pk],
        "/admin/competitions/competition/ object_id": [upcoming.pk, own_race.pk],
        "/admin/identity/identity/ object_id": [ONLY],
        "/admin/r/ object_id": [1],
    }
    secrets = {
        "a seed": under_way[1].seed,
        "a competition's seed": past.seed,
        "a password's hash": owner.password.rpartition("$")[2],
        "a watch link": cleared.watch_token,
        "a challenge's link": links[0].token,
        "a race's link": own_race.key,
        "an address": address.email,
        "a recovery code": Ways(owner).recovery_codes[-1],
        "a provider's subject": link.uid,
        "an invitation's link": invitation.token,
        "a draft": draft.draft,
        "a competition's layout": upcoming.setup,
    }
    return World(owner, admin, values, secrets)


def _boards_and_challenges(owner, rival, cleared):
    """The owner's board, a challenge that each has sent the other, and the owner's reply."""
    byline = made.Byline(LONG_TITLE[:40], shows_name=True)
    heart = Deal(HEART, prove(HEART, any_shape=True).solution)
    board = made.publish(owner, GAMES["marbles"], heart, byline)
    play(sent := start_round(rival, Start.from_saved(board.start)), *heart.solution)
    links = [challenges.make(round.results.get()) for round in (cleared, sent)]
    Challenge.objects.update(shows_name=True)
    for link, friend in zip(links, (rival, owner), strict=True):
        play(reply := begun(take_up(link, same_as(link), friend)), "end")
        if friend == rival:
            challenges.send_back(link, reply.results.get())
    return board, links, reply


def _racing(game, *players, **plan):
    """The first player's round."""
    race = new_race(players[0], game, minutes=DAY // 60, **plan)
    race.setup = race.setup if game.endless else proven_layout("d").layout
    race.save(update_fields=["setup"])
    begin(race)
    return next(iter([entries.attempt(race, player, 1) for player in players]))


def _a_finished_series(*players):
    """Its second race, and the winner's first round in that."""
    race = new_race(players[0], format=Format.PUZZLES)
    guest = Player.objects.create(username=for_a_guest(), is_guest=True)
    names.give(race.series, guest, LONG_TITLE)
    for again in (True, False):
        begin(race)
        rounds = [entries.attempt(race, player, 1) for player in (guest, *players)]
        for round in rounds:
            play(round, *round.solution)
            runs.end(round.run)
        standings(race)
        race = hosting.rematch(race, players[0]) if again else race
    return race, rounds[0]


def _enlarge_the_counters(under_way):
    """Nobody plays these rounds on, so their logs need not add up. A review walks them."""
    large = {"score": LARGE, "moves": 99_999, "undos": 99_999, "active_ms": 360_000_000}
    reviewed = Result.objects.filter(Q(round__game_name="marbles") | Q(round__purpose="puzzle"))
    Move.objects.filter(version__gt=0).exclude(round__in=reviewed.values("round")).update(**large)
    Move.objects.filter(round__game_name=BLOCKS.name).update(score=F("score") + F("round_id"))
    Result.objects.update(**large)
    Round.objects.filter(pk__in=[round.pk for round in under_way]).update(hints=LARGE)
    for player in Player.objects.all():
        updating.recount(player)
