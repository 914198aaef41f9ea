from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0006_describe_audit_entries"),
    ]

    operations = [
        migrations.AddField(
            model_name="heartbeat",
            name="pid",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="outage_since",
            field=models.DateTimeField(null=True),
        ),
    ]
