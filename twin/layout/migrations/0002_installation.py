from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("layout", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
            ],
        ),
    ]
