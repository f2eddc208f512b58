from config.models import SiteRecord
from config.operations.chores import schedule


def postpone() -> None:
    """Or a server would keep house and make its first backup in the middle of a test or measure."""
    for chore in schedule.chores():
        schedule.note_failure(chore, "")


def forget_the_site() -> None:
    SiteRecord.objects.all().delete()
