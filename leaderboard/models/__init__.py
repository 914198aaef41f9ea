from leaderboard.models.accounts import ApiToken
from leaderboard.models.announcements import Announcement
from leaderboard.models.audit import AuditChange, AuditEntry
from leaderboard.models.data_changes import DataChange, EarlierData
from leaderboard.models.editions import Edition
from leaderboard.models.groups import DatasetGroup
from leaderboard.models.mail import Mail
from leaderboard.models.phases import Dataset, Download, Phase
from leaderboard.models.results import Analysis, DatasetErrors, DatasetResult, Result, Run
from leaderboard.models.task_imports import TaskImport
from leaderboard.models.tasks import FactField, Page, Task, Track
from leaderboard.models.teams import FormerMember, Invitation, Membership, System, Team
from leaderboard.models.terms import Acceptance, TermsVersion
from leaderboard.models.viewer import ViewerPage, ViewerSet

__all__ = [
    "Acceptance",
    "Analysis",
    "Announcement",
    "ApiToken",
    "AuditChange",
    "AuditEntry",
    "DataChange",
    "Dataset",
    "DatasetErrors",
    "DatasetGroup",
    "DatasetResult",
    "Download",
    "EarlierData",
    "Edition",
    "FactField",
    "FormerMember",
    "Invitation",
    "Mail",
    "Membership",
    "Page",
    "Phase",
    "Result",
    "Run",
    "System",
    "Task",
    "TaskImport",
    "Team",
    "TermsVersion",
    "Track",
    "ViewerPage",
    "ViewerSet",
]
