import pytest

from tests.cast import make_user
from tests.desk import Desk


@pytest.fixture
def desk(cast):
    return Desk(cast.organizer)


@pytest.fixture
def operator(cast):
    user = make_user("operator")
    user.is_staff = user.is_superuser = True
    user.save()
    return Desk(user)
