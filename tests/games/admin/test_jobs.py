from games.models import Level
from tests.support.clients import Visitor
from tests.support.rounds import new_player
from tests.support.services import wait_until

LAYOUT = "BYBPBYR/RYGGYYP/GRBGGBR/PBB.RYR/PBYGPBP/RYYBGGR/YPPYPGR"
"""An easy one, which is quick to measure."""


def test_another_process_reports_a_check_and_measures_follow_a_publication(new_site):
    site = new_site()
    one, other = site.serve(), site.serve()
    admin = Visitor(one.url).sign_in(new_player(is_staff=True, is_superuser=True).username)

    form = {"number": 11, "title": "New", "layout": LAYOUT[::-1], "_publish": "1"}
    assert admin.post("/admin/games/level/add/", form).status_code == 302
    started = admin.post("/admin/games/level/check/", {"layout": LAYOUT}).json()
    admin.url = other.url
    report = wait_until(lambda: (r := admin.get(started["poll"]).json())["replay"] and r, 180, 0.3)

    assert started["percent"] < report["percent"] == 100
    assert report["replay"][0]["layout"] == LAYOUT
    assert set(report["replay"][-1]["layout"]) == {".", "/"}
    assert wait_until(lambda: Level.objects.get(number=11).current.effort, 180) > 1
