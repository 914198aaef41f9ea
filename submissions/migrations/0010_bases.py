from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("submissions", "0009_renew_earlier_analyses")]

    operations = [migrations.AddField("submission", "lenders", models.JSONField(default=list))]
