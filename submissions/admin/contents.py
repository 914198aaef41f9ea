"""All that this package adds to the admin: its own pages, and steps and links on `leaderboard`'s."""

from django.contrib.auth.models import User

from leaderboard.admin.site import Contents
from leaderboard.models import Phase, System, Task, Team
from submissions.admin import (
    allowances,
    baselines,
    deleting,
    disqualifying,
    members,
    overview,
    publishing,
    rescoring,
    submissions,
)
from submissions.models import Submission

CONTENTS = Contents(
    admins={Submission: submissions.SubmissionAdmin},
    steps={
        Task: [overview.Overview, deleting.DeleteTask],
        Phase: [
            *(baselines.RunBaseline, baselines.UploadBaseline),
            *(allowances.Extend, allowances.RevokeExtension),
            *(allowances.Grant, allowances.ChangeGrant, allowances.RevokeGrant),
            *(publishing.TakeData, rescoring.Rescore),
            *(publishing.Publish, publishing.PostEvaluation, publishing.Unpublish, deleting.DeletePhase),
        ],
        Team: [
            *(disqualifying.DisqualifyAll, disqualifying.ReinstateAll),
            *(members.MoveMember, members.RemoveMember, deleting.DeleteTeam),
        ],
        User: [members.DeleteAccount],
        System: [deleting.DeleteSystem],
        Submission: [
            *(submissions.Retry, submissions.Choose),
            *(submissions.Withdraw, submissions.Disqualify, submissions.Reinstate),
        ],
    },
    lists={Task: [Submission], Phase: [Submission], Team: [Submission]},
)
