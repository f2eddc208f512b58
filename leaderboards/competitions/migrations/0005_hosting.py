import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0004_dailies"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="competition",
            name="cancelled",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="competition",
            name="rematch",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="competitions.competition",
            ),
        ),
        migrations.AddField(
            model_name="competition",
            name="removed",
            field=models.ManyToManyField(
                editable=False, related_name="races_removed_from", to=settings.AUTH_USER_MODEL
            ),
        ),
    ]
