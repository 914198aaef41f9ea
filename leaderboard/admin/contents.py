"""This package's pages in the admin, and the steps on them."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User

from leaderboard.admin import (
    accounts,
    announcements,
    audit_log,
    data_changes,
    downloads,
    gold,
    licensing,
    outbox,
    phases,
    readiness,
    systems,
    tasks,
    team_import,
    teams,
)
from leaderboard.admin.site import Contents
from leaderboard.models import Announcement, AuditEntry, Mail, Phase, System, Task, Team

CONTENTS = Contents(
    admins={
        Task: tasks.TaskAdmin,
        Phase: phases.PhaseAdmin,
        Team: teams.TeamAdmin,
        System: systems.SystemAdmin,
        Announcement: announcements.AnnouncementAdmin,
        AuditEntry: audit_log.AuditLogAdmin,
        Mail: outbox.OutboxAdmin,
        User: accounts.UserAdmin,
        EmailAddress: accounts.EmailAddressAdmin,
        SocialAccount: accounts.SocialAccountAdmin,
    },
    steps={
        Task: [
            announcements.Write,
            *(phases.AddPhase, readiness.CheckTask, readiness.ListTask),
            *(teams.AddTeam, team_import.ImportTeams, tasks.AddOrganizer, tasks.RemoveOrganizer),
            licensing.Acceptances,
            *(tasks.Clone, tasks.Export, readiness.Unlist),
        ],
        Phase: [
            data_changes.ReviewChange,
            *(gold.UploadGold, gold.PrepareData, downloads.AddDownload, readiness.CheckPhase),
            *(licensing.EditLicences, licensing.SetAccess),
            *(
                phases.ImportPublished,
                gold.RemoveDataset,
                gold.RestoreGold,
                gold.ForgetGold,
                downloads.RemoveDownload,
            ),
        ],
        Team: [
            *(teams.Approve, teams.Suspend),
            *(teams.AddMember, teams.MemberPasswordLink),
        ],
        System: [systems.EditFacts, systems.MoveSystem],
        Announcement: [
            *(announcements.Publish, announcements.MailToTeams),
            *(announcements.Withdraw, announcements.Discard),
        ],
        Mail: [outbox.Retry],
        User: [accounts.PasswordLink],
    },
    lists={Task: [Team, System, Announcement, Mail]},
)
