from django.db import migrations, models

ANY_KIND = migrations.AlterField(
    model_name="savedstart",
    name="kind",
    field=models.CharField(help_text="The name of a kind of start.", max_length=10),
)


class Migration(migrations.Migration):
    dependencies = [("games", "0012_store_what_was_earned")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("Usage"), ANY_KIND]
        ),
    ]
