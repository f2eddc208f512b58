from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("rankings", "0002_rebuild_the_boards"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="best",
            options={"verbose_name": "best", "verbose_name_plural": "bests"},
        ),
        migrations.AlterModelOptions(
            name="bookmark",
            options={"verbose_name": "bookmark", "verbose_name_plural": "bookmarks"},
        ),
        migrations.AlterModelOptions(
            name="listing",
            options={"verbose_name": "listing", "verbose_name_plural": "listings"},
        ),
        migrations.AlterModelOptions(
            name="reviewedresult",
            options={
                "default_permissions": ("view", "change"),
                "verbose_name": "result",
                "verbose_name_plural": "results",
            },
        ),
        migrations.AlterModelOptions(
            name="strike",
            options={"verbose_name": "strike", "verbose_name_plural": "strikes"},
        ),
    ]
